using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Collided
{
    /// <summary>An object in a reply.</summary>
    public abstract class Readable
    {
        /// <summary>Skips the members that a later daemon may add.</summary>
        internal virtual void ReadMember(JsonReader r, string key) => r.Any();
    }

    /// <summary>Reads one line of JSON. Anything unexpected throws a FormatException.</summary>
    sealed class JsonReader
    {
        const int MaxDepth = 200, MaxCachedLength = 64;

        // Keys and colliders' names recur in every frame, so they are allocated once.
        readonly string[] cache = new string[4096];
        readonly char[] digits = new char[64];
        byte[] bytes;
        int at, end, depth;
        bool afterValue;

        public JsonReader Reset(byte[] line, int start, int length)
        {
            bytes = line;
            at = start;
            end = start + length;
            depth = 0;
            return this;
        }

        public bool AtList => Peek() == '[';

        public bool AtEnd => Peek() < 0;

        public bool Null() => Take("null");

        public bool Boolean() => Take("true") || (Take("false") ? false : throw Malformed());

        public long Integer() => (long)Number();

        public double Number() => Parse(NumberText());

        public Vec Point()
        {
            Expect('[');
            double x = Number();
            Expect(',');
            double y = Number();
            Expect(']');
            return new Vec(x, y);
        }

        public string String()
        {
            Expect('"');
            int start = at, hash = 0;
            bool plain = true;
            for (; at < end && bytes[at] != '"'; at++)
            {
                hash = unchecked(hash * 31 + bytes[at]);
                plain &= bytes[at] != '\\' && bytes[at] < 0x80;
                if (bytes[at] == '\\') at++;
            }
            int length = at - start;
            Expect('"');
            if (!plain || length > MaxCachedLength)
            {
                return Unescape(Encoding.UTF8.GetString(bytes, start, length));
            }
            int slot = hash & (cache.Length - 1);
            if (!Matches(cache[slot], start, length))
            {
                cache[slot] = Encoding.ASCII.GetString(bytes, start, length);
            }
            return cache[slot];
        }

        public T Object<T>(T target) where T : Readable
        {
            for (Open('{'); Next('}');)
            {
                string key = Key();
                if (!Null()) target.ReadMember(this, key);
            }
            return target;
        }

        public List<T> List<T>(Func<JsonReader, T> read)
        {
            var items = new List<T>();
            for (Open('['); Next(']');) items.Add(read(this));
            return items;
        }

        public Dictionary<string, T> Map<T>(Func<JsonReader, T> read)
        {
            var entries = new Dictionary<string, T>();
            for (Open('{'); Next('}');) entries[Key()] = read(this);
            return entries;
        }

        /// <summary>Null, or a bool, number, string, List or Dictionary of the same.</summary>
        public object Any()
        {
            switch (Peek())
            {
                case '{': return Map(r => r.Any());
                case '[': return List(r => r.Any());
                case '"': return String();
                case 't': case 'f': return Boolean();
                default: return Null() ? null : AnyNumber();
            }
        }

        /// <summary>A double, but an integer beyond 2^53 is a long or else a ulong.</summary>
        object AnyNumber()
        {
            const long Exact = 1L << 53;
            const NumberStyles Style = NumberStyles.AllowLeadingSign;
            ReadOnlySpan<char> text = NumberText();
            if (long.TryParse(text, Style, CultureInfo.InvariantCulture, out long signed))
            {
                if (signed < -Exact || signed > Exact) return signed;
            }
            else if (ulong.TryParse(text, Style, CultureInfo.InvariantCulture, out ulong unsigned))
            {
                return unsigned;
            }
            return Parse(text);
        }

        ReadOnlySpan<char> NumberText()
        {
            int count = 0;
            for (Peek(); at < end && count < digits.Length && IsNumeric(bytes[at]); at++)
            {
                digits[count++] = (char)bytes[at];
            }
            return new ReadOnlySpan<char>(digits, 0, count);
        }

        static double Parse(ReadOnlySpan<char> text) =>
            double.Parse(text, NumberStyles.Float, CultureInfo.InvariantCulture);

        void Open(char bracket)
        {
            Expect(bracket);
            if (++depth > MaxDepth) throw Malformed();
            afterValue = false;
        }

        /// <summary>Moves to a container's next item, or past its end.</summary>
        bool Next(char closer)
        {
            bool more = Peek() != closer;
            if (!more) depth--;
            if (!more || afterValue) Expect(more ? ',' : closer);
            afterValue = true;
            return more;
        }

        string Key()
        {
            string key = String();
            Expect(':');
            return key;
        }

        int Peek()
        {
            while (at < end && bytes[at] <= ' ') at++;
            return at < end ? bytes[at] : -1;
        }

        void Expect(char symbol)
        {
            if (Peek() != symbol) throw Malformed();
            at++;
        }

        bool Take(string word)
        {
            bool found = Peek() == word[0] && Matches(word, at, Math.Min(word.Length, end - at));
            if (found) at += word.Length;
            return found;
        }

        bool Matches(string ascii, int start, int length)
        {
            bool same = ascii != null && ascii.Length == length;
            for (int i = 0; same && i < length; i++) same = ascii[i] == bytes[start + i];
            return same;
        }

        static bool IsNumeric(byte c) => (c >= '0' && c <= '9') || "+-.eE".IndexOf((char)c) >= 0;

        static string Unescape(string text)
        {
            if (text.IndexOf('\\') < 0) return text;
            var result = new StringBuilder(text.Length);
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] != '\\')
                {
                    result.Append(text[i]);
                }
                else if (text[++i] == 'u' && i + 4 < text.Length)
                {
                    result.Append((char)ushort.Parse(text.Substring(i + 1, 4),
                        NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture));
                    i += 4;
                }
                else
                {
                    int which = "\"\\/bfnrt".IndexOf(text[i]);
                    result.Append(which >= 0 ? "\"\\/\b\f\n\r\t"[which] : throw Malformed());
                }
            }
            return result.ToString();
        }

        static FormatException Malformed() => new FormatException("not the JSON that was expected");
    }
}
