using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Collided
{
    interface IWritable
    {
        void WriteTo(JsonWriter w);
    }

    /// <summary>Writes JSON as UTF-8, without reflection, and the same in every culture.</summary>
    sealed class JsonWriter : ByteBuffer
    {
        const int MaxDepth = 200;
        static readonly Encoding Utf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);

        readonly char[] digits = new char[32];
        string lastKey;
        bool needsComma;
        int depth;

        public JsonWriter Reset()
        {
            Length = depth = 0;
            needsComma = false;
            return this;
        }

        public JsonWriter Open(char bracket)
        {
            if (++depth > MaxDepth) throw Unsendable("is part of a cycle");
            BeginValue();
            Add(bracket);
            needsComma = false;
            return this;
        }

        public JsonWriter Close(char bracket)
        {
            depth--;
            Add(bracket);
            needsComma = true;
            return this;
        }

        public JsonWriter Key(string key)
        {
            Write(key).Add(':');
            lastKey = key;
            needsComma = false;
            return this;
        }

        public JsonWriter Write(bool value) => Literal(value ? "true" : "false");

        public JsonWriter Write(Vec value) => Open('[').Write(value.X).Write(value.Y).Close(']');

        public JsonWriter Write(long value)
        {
            value.TryFormat(digits, out int count, provider: CultureInfo.InvariantCulture);
            return Literal(new ReadOnlySpan<char>(digits, 0, count));
        }

        public JsonWriter Write(double value)
        {
            if (double.IsNaN(value) || double.IsInfinity(value))
            {
                throw Unsendable("holds NaN or infinity");
            }
            // Before .NET Core 3, only this format always reads back as the same double.
            value.TryFormat(digits, out int count, "G17".AsSpan(), CultureInfo.InvariantCulture);
            return Literal(new ReadOnlySpan<char>(digits, 0, count));
        }

        // A proxy hashes "\u00e9" and "é" differently, so only what JSON requires is escaped.
        public JsonWriter Write(string text)
        {
            if (text == null) return Literal("null");
            BeginValue();
            Add('"');
            for (int i = 0; i < text.Length; i++)
            {
                char c = text[i];
                if (c >= 0x80)
                {
                    int units = char.IsSurrogatePair(text, i) ? 2 : 1;
                    Reserve(4);
                    Length += Utf8.GetBytes(text, i, units, Bytes, Length);
                    i += units - 1;
                }
                else if (c < ' ')
                {
                    foreach (char each in $"\\u{(int)c:x4}") Add(each);
                }
                else
                {
                    if (c == '"' || c == '\\') Add('\\');
                    Add(c);
                }
            }
            Add('"');
            return this;
        }

        public JsonWriter Object<T>(T value) where T : IWritable
        {
            if (value == null) return Literal("null");
            value.WriteTo(this);
            return this;
        }

        public JsonWriter List<T>(IEnumerable<T> items, Action<JsonWriter, T> write)
        {
            if (items == null) return Literal("null");
            Open('[');
            foreach (T item in items) write(this, item);
            return Close(']');
        }

        public JsonWriter Map<T>(
            IEnumerable<KeyValuePair<string, T>> entries, Action<JsonWriter, T> write)
        {
            if (entries == null) return Literal("null");
            Open('{');
            foreach (KeyValuePair<string, T> entry in entries) write(Key(entry.Key), entry.Value);
            return Close('}');
        }

        public JsonWriter Any(object value)
        {
            if (value == null || value is string) return Write((string)value);
            if (value is bool flag) return Write(flag);
            if (value is Vec point) return Write(point);
            if (value is IWritable writable) return Object(writable);
            if (value is IDictionary entries) return Open('{').Members(entries).Close('}');
            if (value is IEnumerable items)
            {
                Open('[');
                foreach (object item in items) Any(item);
                return Close(']');
            }
            TypeCode type = Convert.GetTypeCode(value);
            if (type < TypeCode.SByte || type > TypeCode.Decimal)
            {
                throw Unsendable($"holds a {value.GetType().Name}, which is not JSON");
            }
            // A double would round a 64-bit id.
            IFormatProvider culture = CultureInfo.InvariantCulture;
            if (type < TypeCode.UInt64) return Write(Convert.ToInt64(value, culture));
            if (type > TypeCode.UInt64) return Write(Convert.ToDouble(value, culture));
            return Literal(Convert.ToUInt64(value, culture).ToString(culture));
        }

        JsonWriter Members(IDictionary entries)
        {
            foreach (DictionaryEntry entry in entries)
            {
                Key(Convert.ToString(entry.Key, CultureInfo.InvariantCulture)).Any(entry.Value);
            }
            return this;
        }

        void BeginValue()
        {
            if (needsComma) Add(',');
            needsComma = true;
        }

        JsonWriter Literal(string ascii) => Literal(ascii.AsSpan());

        JsonWriter Literal(ReadOnlySpan<char> ascii)
        {
            BeginValue();
            Reserve(ascii.Length);
            for (int i = 0; i < ascii.Length; i++) Bytes[Length++] = (byte)ascii[i];
            return this;
        }

        ArgumentException Unsendable(string reason) =>
            new ArgumentException($"the request was not sent, as \"{lastKey}\" {reason}");
    }
}
