// The values that the protocol spells in their own way: points, poses and shapes.
using System.Globalization;

namespace Collided
{
    /// <summary>A point or a vector. Tuples and the engines' vectors convert to it.</summary>
    public struct Vec
    {
        public double X, Y;

        public Vec(double x, double y)
        {
            X = x;
            Y = y;
        }

        public static implicit operator Vec((double x, double y) v) => new Vec(v.x, v.y);
        public static implicit operator Vec(System.Numerics.Vector2 v) => new Vec(v.X, v.Y);
        public static explicit operator System.Numerics.Vector2(Vec v) =>
            new System.Numerics.Vector2((float)v.X, (float)v.Y);
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec(UnityEngine.Vector2 v) => new Vec(v.x, v.y);
        public static explicit operator UnityEngine.Vector2(Vec v) =>
            new UnityEngine.Vector2((float)v.X, (float)v.Y);
#elif GODOT
        public static implicit operator Vec(Godot.Vector2 v) => new Vec(v.X, v.Y);
        public static explicit operator Godot.Vector2(Vec v) =>
            new Godot.Vector2((float)v.X, (float)v.Y);
#endif

        public override string ToString() =>
            string.Format(CultureInfo.InvariantCulture, "({0}, {1})", X, Y);
    }

    /// <summary>Where a tick puts a collider. Without an angle, it keeps the one it has.</summary>
    public struct Placement : IWritable
    {
        public Vec Position;
        public double? Angle;

        public Placement(Vec position, double? angle = null)
        {
            Position = position;
            Angle = angle;
        }

        public static implicit operator Placement(Vec position) => new Placement(position);

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('[').Write(Position.X).Write(Position.Y);
            if (Angle != null) w.Write(Angle.Value);
            w.Close(']');
        }
    }

    /// <summary>A collider's name, or an inline shape; either converts to it.</summary>
    public struct Shape : IWritable
    {
        string name;
        ColliderDef inline;
        Placement? placement;

        public static implicit operator Shape(string name) => new Shape { name = name };
        public static implicit operator Shape(ColliderDef inline) => new Shape { inline = inline };

        /// <summary>A collider's present shape, at another pose.</summary>
        public static Shape At(string name, Vec position, double? angle = null) =>
            new Shape { name = name, placement = new Placement(position, angle) };

        void IWritable.WriteTo(JsonWriter w)
        {
            if (inline != null)
            {
                w.Object(inline);
            }
            else if (placement == null)
            {
                w.Write(name);
            }
            else
            {
                Placement at = placement.Value;
                w.Open('{').Key("name").Write(name);
                w.Key("x").Write(at.Position.X).Key("y").Write(at.Position.Y);
                if (at.Angle != null) w.Key("angle").Write(at.Angle.Value);
                w.Close('}');
            }
        }
    }
}
