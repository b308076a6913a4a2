using System;

namespace Collided
{
    /// <summary>A growable byte buffer, reused from frame to frame.</summary>
    class ByteBuffer
    {
        public byte[] Bytes = new byte[1024];
        public int Length;

        public void Reserve(int more)
        {
            if (Bytes.Length - Length < more)
            {
                Array.Resize(ref Bytes, checked(2 * Length + more));
            }
        }

        public void Add(char ascii)
        {
            Reserve(1);
            Bytes[Length++] = (byte)ascii;
        }

        public void Add(ByteBuffer other)
        {
            Reserve(other.Length);
            Buffer.BlockCopy(other.Bytes, 0, Bytes, Length, other.Length);
            Length += other.Length;
        }

        public void DropFront(int count)
        {
            Length -= count;
            Buffer.BlockCopy(Bytes, count, Bytes, 0, Length);
        }
    }
}
