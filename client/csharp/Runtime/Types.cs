// Generated from the operation table by `make generate`. Do not edit.
using System.Collections.Generic;

namespace Collided
{
    /// <summary>A position and a rotation.</summary>
    public class Pose : Readable
    {
        /// <summary>the x of the collider's origin</summary>
        public double X;
        /// <summary>its y</summary>
        public double Y;
        /// <summary>in radians</summary>
        public double Angle;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "x": X = r.Number(); break;
                case "y": Y = r.Number(); break;
                case "angle": Angle = r.Number(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>An axis-aligned rectangle.</summary>
    public class Rectangle : Readable, IWritable
    {
        /// <summary>its least x</summary>
        public double X;
        /// <summary>its least y</summary>
        public double Y;
        /// <summary>its size along x</summary>
        public double Width;
        /// <summary>its size along y</summary>
        public double Height;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "x": X = r.Number(); break;
                case "y": Y = r.Number(); break;
                case "width": Width = r.Number(); break;
                case "height": Height = r.Number(); break;
                default: base.ReadMember(r, key); break;
            }
        }

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            w.Key("x").Write(X);
            w.Key("y").Write(Y);
            w.Key("width").Write(Width);
            w.Key("height").Write(Height);
            w.Close('}');
        }
    }

    /// <summary>A circle.</summary>
    public class Circle : Readable
    {
        /// <summary>its centre's x</summary>
        public double X;
        /// <summary>its centre's y</summary>
        public double Y;
        /// <summary>its radius</summary>
        public double Radius;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "x": X = r.Number(); break;
                case "y": Y = r.Number(); break;
                case "radius": Radius = r.Number(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a shape collides as.</summary>
    public static class Fit
    {
        public const string Exact = "exact";
        public const string Hull = "hull";
        public const string Rect = "rect";
        public const string Circle = "circle";
    }

    /// <summary>A shape at a pose. Its type decides which members apply.</summary>
    public class Geometry : Readable, IWritable
    {
        /// <summary>the kind of shape, such as circle, rect or polygon</summary>
        public string Type;
        /// <summary>the x of its origin</summary>
        public double? X;
        /// <summary>the y of its origin</summary>
        public double? Y;
        /// <summary>its rotation, in radians</summary>
        public double? Angle;
        /// <summary>of a round shape</summary>
        public double? Radius;
        /// <summary>of a rect</summary>
        public double? Width;
        /// <summary>of a rect</summary>
        public double? Height;
        /// <summary>its vertices, in its own frame</summary>
        public IReadOnlyList<Vec> Points;
        /// <summary>of a polygon</summary>
        public IReadOnlyList<IReadOnlyList<Vec>> Holes;
        /// <summary>the cells of a mask</summary>
        public IReadOnlyList<string> Rows;
        /// <summary>the size of a mask's cell</summary>
        public double? Cell;
        /// <summary>of a compound</summary>
        public IReadOnlyList<Part> Parts;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "type": Type = r.String(); break;
                case "x": X = r.Number(); break;
                case "y": Y = r.Number(); break;
                case "angle": Angle = r.Number(); break;
                case "radius": Radius = r.Number(); break;
                case "width": Width = r.Number(); break;
                case "height": Height = r.Number(); break;
                case "points": Points = r.List(x => x.Point()); break;
                case "holes": Holes = r.List(x => x.List(y => y.Point())); break;
                case "rows": Rows = r.List(x => x.String()); break;
                case "cell": Cell = r.Number(); break;
                case "parts": Parts = r.List(x => x.Object(new Part())); break;
                default: base.ReadMember(r, key); break;
            }
        }

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            if (Type != null) w.Key("type").Write(Type);
            if (X != null) w.Key("x").Write(X.Value);
            if (Y != null) w.Key("y").Write(Y.Value);
            if (Angle != null) w.Key("angle").Write(Angle.Value);
            if (Radius != null) w.Key("radius").Write(Radius.Value);
            if (Width != null) w.Key("width").Write(Width.Value);
            if (Height != null) w.Key("height").Write(Height.Value);
            if (Points != null) w.Key("points").List(Points, (o, x) => o.Write(x));
            if (Holes != null) w.Key("holes").List(Holes, (o, x) => o.List(x, (o1, x1) => o1.Write(x1)));
            if (Rows != null) w.Key("rows").List(Rows, (o, x) => o.Write(x));
            if (Cell != null) w.Key("cell").Write(Cell.Value);
            if (Parts != null) w.Key("parts").List(Parts, (o, x) => o.Object(x));
            w.Close('}');
        }
    }

    /// <summary>One shape of a compound.</summary>
    public class Part : Geometry, IWritable
    {
        /// <summary>what hits on it give as their part</summary>
        public string Label;
        /// <summary>what hits on it give in place of the collider's</summary>
        public object Data;
        /// <summary>the direction that its solid side faces, for slide</summary>
        public Vec? OneWay;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "label": Label = r.String(); break;
                case "data": Data = r.Any(); break;
                case "one_way": OneWay = r.Point(); break;
                default: base.ReadMember(r, key); break;
            }
        }

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            if (Type != null) w.Key("type").Write(Type);
            if (X != null) w.Key("x").Write(X.Value);
            if (Y != null) w.Key("y").Write(Y.Value);
            if (Angle != null) w.Key("angle").Write(Angle.Value);
            if (Radius != null) w.Key("radius").Write(Radius.Value);
            if (Width != null) w.Key("width").Write(Width.Value);
            if (Height != null) w.Key("height").Write(Height.Value);
            if (Points != null) w.Key("points").List(Points, (o, x) => o.Write(x));
            if (Holes != null) w.Key("holes").List(Holes, (o, x) => o.List(x, (o1, x1) => o1.Write(x1)));
            if (Rows != null) w.Key("rows").List(Rows, (o, x) => o.Write(x));
            if (Cell != null) w.Key("cell").Write(Cell.Value);
            if (Parts != null) w.Key("parts").List(Parts, (o, x) => o.Object(x));
            if (Label != null) w.Key("label").Write(Label);
            if (Data != null) w.Key("data").Any(Data);
            if (OneWay != null) w.Key("one_way").Write(OneWay.Value);
            w.Close('}');
        }
    }

    /// <summary>A shape, and how it behaves in a world.</summary>
    public class ColliderDef : Geometry, IWritable
    {
        /// <summary>for filters</summary>
        public IReadOnlyList<string> Tags;
        /// <summary>anything, kept and given back</summary>
        public object Data;
        /// <summary>it blocks nothing, and raises events</summary>
        public bool? Sensor;
        /// <summary>of a sensor: the tags that raise its events</summary>
        public IReadOnlyList<string> Senses;
        /// <summary>false for a marker, which blocks nothing</summary>
        public bool? Solid;
        /// <summary>the direction that its solid side faces, for slide</summary>
        public Vec? OneWay;
        /// <summary>what it collides as</summary>
        public string Fit;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "tags": Tags = r.List(x => x.String()); break;
                case "data": Data = r.Any(); break;
                case "sensor": Sensor = r.Boolean(); break;
                case "senses": Senses = r.List(x => x.String()); break;
                case "solid": Solid = r.Boolean(); break;
                case "one_way": OneWay = r.Point(); break;
                case "fit": Fit = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            if (Type != null) w.Key("type").Write(Type);
            if (X != null) w.Key("x").Write(X.Value);
            if (Y != null) w.Key("y").Write(Y.Value);
            if (Angle != null) w.Key("angle").Write(Angle.Value);
            if (Radius != null) w.Key("radius").Write(Radius.Value);
            if (Width != null) w.Key("width").Write(Width.Value);
            if (Height != null) w.Key("height").Write(Height.Value);
            if (Points != null) w.Key("points").List(Points, (o, x) => o.Write(x));
            if (Holes != null) w.Key("holes").List(Holes, (o, x) => o.List(x, (o1, x1) => o1.Write(x1)));
            if (Rows != null) w.Key("rows").List(Rows, (o, x) => o.Write(x));
            if (Cell != null) w.Key("cell").Write(Cell.Value);
            if (Parts != null) w.Key("parts").List(Parts, (o, x) => o.Object(x));
            if (Tags != null) w.Key("tags").List(Tags, (o, x) => o.Write(x));
            if (Data != null) w.Key("data").Any(Data);
            if (Sensor != null) w.Key("sensor").Write(Sensor.Value);
            if (Senses != null) w.Key("senses").List(Senses, (o, x) => o.Write(x));
            if (Solid != null) w.Key("solid").Write(Solid.Value);
            if (OneWay != null) w.Key("one_way").Write(OneWay.Value);
            if (Fit != null) w.Key("fit").Write(Fit);
            w.Close('}');
        }
    }

    /// <summary>A field of view.</summary>
    public struct Cone : IWritable
    {
        /// <summary>its direction, in radians</summary>
        public double Angle;
        /// <summary>radians either side of angle</summary>
        public double Spread;

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            w.Key("angle").Write(Angle);
            w.Key("spread").Write(Spread);
            w.Close('}');
        }
    }

    /// <summary>What one mover asks for: by, or to.</summary>
    public struct Move : IWritable
    {
        /// <summary>its whole move</summary>
        public Vec? By;
        /// <summary>the position that a client claims</summary>
        public Vec? To;
        /// <summary>the longest path to it</summary>
        public double? Max;
        /// <summary>pass through one-way things</summary>
        public bool? Drop;

        public static implicit operator Move(Vec value) =>
            new Move { By = value };

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            if (By != null) w.Key("by").Write(By.Value);
            if (To != null) w.Key("to").Write(To.Value);
            if (Max != null) w.Key("max").Write(Max.Value);
            if (Drop != null) w.Key("drop").Write(Drop.Value);
            w.Close('}');
        }
    }

    /// <summary>A shot for render to draw.</summary>
    public struct DrawnShot : IWritable
    {
        /// <summary>where it starts</summary>
        public Vec From;
        /// <summary>where it ends</summary>
        public Vec To;
        /// <summary>the projectile's radius</summary>
        public double? Radius;
        /// <summary>who fired</summary>
        public string Shooter;

        void IWritable.WriteTo(JsonWriter w)
        {
            w.Open('{');
            w.Key("from").Write(From);
            w.Key("to").Write(To);
            if (Radius != null) w.Key("radius").Write(Radius.Value);
            if (Shooter != null) w.Key("shooter").Write(Shooter);
            w.Close('}');
        }
    }

    /// <summary>Whether points are in a shape.</summary>
    public class InsideReply : Reply
    {
        /// <summary>a list for points</summary>
        public bool Inside;
        /// <summary>in place of Inside, when it is a list</summary>
        public List<bool> InsideList;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "inside":
                    if (r.AtList) InsideList = r.List(x => x.Boolean());
                    else Inside = r.Boolean();
                    break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Whether two shapes touch, and with detail how.</summary>
    public class CollisionReply : Reply
    {
        /// <summary>they touch or overlap</summary>
        public bool Collide;
        /// <summary>the gap, when they are apart</summary>
        public double? Distance;
        /// <summary>the closest points of a and b, when they are apart</summary>
        public List<Vec> Closest;
        /// <summary>the penetration depth, when they touch</summary>
        public double? Depth;
        /// <summary>the contact normal</summary>
        public Vec? Normal;
        /// <summary>the contact point</summary>
        public Vec? Point;
        /// <summary>the label of a's part</summary>
        public string PartA;
        /// <summary>the label of b's part</summary>
        public string PartB;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "collide": Collide = r.Boolean(); break;
                case "distance": Distance = r.Number(); break;
                case "closest": Closest = r.List(x => x.Point()); break;
                case "depth": Depth = r.Number(); break;
                case "normal": Normal = r.Point(); break;
                case "point": Point = r.Point(); break;
                case "part_a": PartA = r.String(); break;
                case "part_b": PartB = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The shapes that enclose something.</summary>
    public class HullReply : Reply
    {
        /// <summary>the convex hull's vertices</summary>
        public List<Vec> Hull;
        /// <summary>the hull's area</summary>
        public double Area;
        /// <summary>the bounding box</summary>
        public Rectangle Bounds;
        /// <summary>the smallest enclosing circle</summary>
        public Circle Circle;
        /// <summary>something is round</summary>
        public bool Approximate;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "hull": Hull = r.List(x => x.Point()); break;
                case "area": Area = r.Number(); break;
                case "bounds": Bounds = r.Object(new Rectangle()); break;
                case "circle": Circle = r.Object(new Circle()); break;
                case "approximate": Approximate = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A collider that a search found.</summary>
    public class Hit : Readable
    {
        /// <summary>the collider</summary>
        public string Name;
        /// <summary>the label of its part</summary>
        public string Part;
        /// <summary>with data: its part's, else its collider's</summary>
        public object Data;
        /// <summary>with at: it has since been deleted or teleported</summary>
        public bool Gone;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "part": Part = r.String(); break;
                case "data": Data = r.Any(); break;
                case "gone": Gone = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Where a ray or a moving shape meets a collider.</summary>
    public class Impact : Hit
    {
        /// <summary>the fraction of the path, from 0 to 1</summary>
        public double T;
        /// <summary>the contact point</summary>
        public Vec Point;
        /// <summary>the surface's unit normal</summary>
        public Vec Normal;
        /// <summary>the path began inside the collider</summary>
        public bool Inside;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "t": T = r.Number(); break;
                case "point": Point = r.Point(); break;
                case "normal": Normal = r.Point(); break;
                case "inside": Inside = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A collider near a point.</summary>
    public class Neighbour : Hit
    {
        /// <summary>from the point</summary>
        public double Distance;
        /// <summary>its closest point</summary>
        public Vec Point;
        /// <summary>with blockers: none of them hides that point</summary>
        public bool Visible;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "distance": Distance = r.Number(); break;
                case "point": Point = r.Point(); break;
                case "visible": Visible = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a shape touches.</summary>
    public class OverlapsReply : Reply
    {
        /// <summary>by name</summary>
        public List<Hit> Hits;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "hits": Hits = r.List(x => x.Object(new Hit())); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a ray or a moving shape meets.</summary>
    public class ImpactsReply : Reply
    {
        /// <summary>nearest first</summary>
        public List<Impact> Hits;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "hits": Hits = r.List(x => x.Object(new Impact())); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What is near a point.</summary>
    public class NeighboursReply : Reply
    {
        /// <summary>nearest first</summary>
        public List<Neighbour> Hits;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "hits": Hits = r.List(x => x.Object(new Neighbour())); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Who can see whom.</summary>
    public class SightingsReply : Reply
    {
        /// <summary>by viewer: the targets that it sees, in byte order</summary>
        public Dictionary<string, List<string>> Sees;
        /// <summary>by viewer and target: the open fraction, from 0 to 1</summary>
        public Dictionary<string, Dictionary<string, double>> Exposure;
        /// <summary>tags that choose what blocks, but that no collider has</summary>
        public List<string> UnknownTags;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "sees": Sees = r.Map(x => x.List(y => y.String())); break;
                case "exposure": Exposure = r.Map(x => x.Map(y => y.Number())); break;
                case "unknown_tags": UnknownTags = r.List(x => x.String()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The colliders that touch each other.</summary>
    public class PairsReply : Reply
    {
        /// <summary>each [a,b] with a before b, sorted</summary>
        public List<List<string>> Pairs;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "pairs": Pairs = r.List(x => x.List(y => y.String())); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Names of colliders.</summary>
    public class ListingReply : Reply
    {
        /// <summary>in byte order</summary>
        public List<string> Names;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "names": Names = r.List(x => x.String()); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>How many colliders were put.</summary>
    public class CountReply : Reply
    {
        /// <summary>added or replaced</summary>
        public long Count;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "count": Count = r.Integer(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A collider of a world.</summary>
    public class StoredReply : Reply
    {
        /// <summary>in the form that put takes</summary>
        public ColliderDef Collider;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "collider": Collider = r.Object(new ColliderDef()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A surface that stopped or turned a mover.</summary>
    public class Contact : Hit
    {
        /// <summary>its unit normal</summary>
        public Vec Normal;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "normal": Normal = r.Point(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Where a mover ended.</summary>
    public class Moved : Readable
    {
        /// <summary>its position</summary>
        public Vec To;
        /// <summary>for a claim: how far it is from the claimed position</summary>
        public double? Short;
        /// <summary>it is in a blocker with no free place in reach</summary>
        public bool Stuck;
        /// <summary>with up: the collider that it stands on</summary>
        public string Ground;
        /// <summary>the first eight, in the order met</summary>
        public List<Contact> Contacts;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "short": Short = r.Number(); break;
                case "stuck": Stuck = r.Boolean(); break;
                case "ground": Ground = r.String(); break;
                case "contacts": Contacts = r.List(x => x.Object(new Contact())); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The outcome of a slide.</summary>
    public class SlidReply : Reply
    {
        /// <summary>for each mover</summary>
        public Dictionary<string, Moved> Moves;
        /// <summary>tags that choose what blocks, but that no collider has</summary>
        public List<string> UnknownTags;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "moves": Moves = r.Map(x => x.Object(new Moved())); break;
                case "unknown_tags": UnknownTags = r.List(x => x.String()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a collider did at a sensor.</summary>
    public static class EventType
    {
        public const string Enter = "enter";
        public const string Exit = "exit";
        public const string Cross = "cross";
    }

    /// <summary>A collider entered, left or crossed a sensor.</summary>
    public class SensorEvent : Readable
    {
        /// <summary>which of these</summary>
        public string Event;
        /// <summary>the sensor</summary>
        public string Sensor;
        /// <summary>the collider</summary>
        public string Name;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "event": Event = r.String(); break;
                case "sensor": Sensor = r.String(); break;
                case "name": Name = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What happened in a tick.</summary>
    public class TickedReply : Reply
    {
        /// <summary>since the last tick</summary>
        public List<SensorEvent> Events;
        /// <summary>with skip_missing: the names passed over</summary>
        public List<string> Missing;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "events": Events = r.List(x => x.Object(new SensorEvent())); break;
                case "missing": Missing = r.List(x => x.String()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Why a shot is valid or not.</summary>
    public static class Reason
    {
        public const string TooOld = "too-old";
        public const string NoShooter = "no-shooter";
        public const string NoTarget = "no-target";
        public const string BadTarget = "bad-target";
        public const string BadOrigin = "bad-origin";
        public const string Miss = "miss";
        public const string OutOfRange = "out-of-range";
        public const string Blocked = "blocked";
        public const string Hit = "hit";
    }

    /// <summary>The judgement of a claimed hit, with its evidence.</summary>
    public class VerdictReply : Reply
    {
        /// <summary>the shot hit its target</summary>
        public bool Valid;
        /// <summary>the first check that failed, or hit</summary>
        public string Reason;
        /// <summary>where it hit the target</summary>
        public Impact Hit;
        /// <summary>what stopped it, or stands between the eye and from</summary>
        public Impact Blocker;
        /// <summary>by how much it missed</summary>
        public double? Distance;
        /// <summary>the target's, at the time of the shot</summary>
        public Pose Pose;
        /// <summary>the target has since been deleted or teleported</summary>
        public bool Gone;
        /// <summary>tags that choose what blocks, but that no collider has</summary>
        public List<string> UnknownTags;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "valid": Valid = r.Boolean(); break;
                case "reason": Reason = r.String(); break;
                case "hit": Hit = r.Object(new Impact()); break;
                case "blocker": Blocker = r.Object(new Impact()); break;
                case "distance": Distance = r.Number(); break;
                case "pose": Pose = r.Object(new Pose()); break;
                case "gone": Gone = r.Boolean(); break;
                case "unknown_tags": UnknownTags = r.List(x => x.String()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A solid stretch that a shot enters.</summary>
    public class ShotHit : Impact
    {
        /// <summary>where the shot came out, if it went through</summary>
        public Vec? Exit;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "exit": Exit = r.Point(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a shot hit.</summary>
    public class ShotsReply : Reply
    {
        /// <summary>it passed the guards, whether or not it hit anything</summary>
        public bool Valid;
        /// <summary>if not valid: too-old, no-shooter or bad-origin</summary>
        public string Reason;
        /// <summary>what stands between the eye and from</summary>
        public Impact Blocker;
        /// <summary>if valid: each pellet's hits, nearest first</summary>
        public List<List<ShotHit>> Shots;
        /// <summary>tags that choose what blocks, but that no collider has</summary>
        public List<string> UnknownTags;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "valid": Valid = r.Boolean(); break;
                case "reason": Reason = r.String(); break;
                case "blocker": Blocker = r.Object(new Impact()); break;
                case "shots": Shots = r.List(x => x.List(y => y.Object(new ShotHit()))); break;
                case "unknown_tags": UnknownTags = r.List(x => x.String()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A shot that was judged.</summary>
    public class JudgedShot : Readable
    {
        /// <summary>counting its world's shots from 1</summary>
        public long Number;
        /// <summary>the world's newest tick when it was judged</summary>
        public long? Tick;
        /// <summary>the validate-hit or shoot</summary>
        public object Request;
        /// <summary>what it was answered</summary>
        public object Reply;
        /// <summary>if it is of another round: that round's world in a replay</summary>
        public string World;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "number": Number = r.Integer(); break;
                case "tick": Tick = r.Integer(); break;
                case "request": Request = r.Any(); break;
                case "reply": Reply = r.Any(); break;
                case "world": World = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A page of a world's shots.</summary>
    public class VerdictsReply : Reply
    {
        /// <summary>by number</summary>
        public List<JudgedShot> Verdicts;
        /// <summary>how many shots the world has had</summary>
        public long Total;
        /// <summary>there are more shots to search</summary>
        public bool Truncated;
        /// <summary>with truncated: the after, or before, of the next page</summary>
        public long? Next;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "verdicts": Verdicts = r.List(x => x.Object(new JudgedShot())); break;
                case "total": Total = r.Integer(); break;
                case "truncated": Truncated = r.Boolean(); break;
                case "next": Next = r.Integer(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a viewer must apply to what it holds.</summary>
    public class ChangesReply : Reply
    {
        /// <summary>the since of the next request; it works once</summary>
        public long Version;
        /// <summary>at, or else the newest tick</summary>
        public double? Tick;
        /// <summary>first forget everything</summary>
        public bool Full;
        /// <summary>the level's y axis points down</summary>
        public bool YDown;
        /// <summary>a collider whose parts or rows add to the last page's</summary>
        public string Continued;
        /// <summary>added or replaced</summary>
        public Dictionary<string, ColliderDef> Colliders;
        /// <summary>[x,y,angle] of those that only moved</summary>
        public Dictionary<string, List<double>> Poses;
        /// <summary>the names that are gone</summary>
        public List<string> Deleted;
        /// <summary>the next reply has more of the same moment</summary>
        public bool More;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "version": Version = r.Integer(); break;
                case "tick": Tick = r.Number(); break;
                case "full": Full = r.Boolean(); break;
                case "y_down": YDown = r.Boolean(); break;
                case "continued": Continued = r.String(); break;
                case "colliders": Colliders = r.Map(x => x.Object(new ColliderDef())); break;
                case "poses": Poses = r.Map(x => x.List(y => y.Number())); break;
                case "deleted": Deleted = r.List(x => x.String()); break;
                case "more": More = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A drawing of a world.</summary>
    public class PictureReply : Reply
    {
        /// <summary>an SVG document</summary>
        public string Svg;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "svg": Svg = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>A world's summary.</summary>
    public class World : Readable
    {
        /// <summary>the world</summary>
        public string Name;
        /// <summary>how many it has</summary>
        public long Colliders;
        /// <summary>its newest tick; null before the first</summary>
        public long? Tick;
        /// <summary>it can't be changed</summary>
        public bool ReadOnly;
        /// <summary>it is kept across restarts</summary>
        public bool Durable;
        /// <summary>of a recorded world: false once its recording has stopped</summary>
        public bool Recording;
        /// <summary>it is a recording, served by --replay</summary>
        public bool Replay;
        /// <summary>with detail: the oldest tick that at may be</summary>
        public long? Oldest;
        /// <summary>
        /// with detail: ticks a second, since it was last asked for at least a second ago
        /// </summary>
        public double? TickRate;
        /// <summary>with detail: microseconds that its requests have run for</summary>
        public long? CpuUs;
        /// <summary>
        /// with detail: bytes of its files and changes; what it shares counts in its base
        /// </summary>
        public long? Memory;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "colliders": Colliders = r.Integer(); break;
                case "tick": Tick = r.Integer(); break;
                case "read_only": ReadOnly = r.Boolean(); break;
                case "durable": Durable = r.Boolean(); break;
                case "recording": Recording = r.Boolean(); break;
                case "replay": Replay = r.Boolean(); break;
                case "oldest": Oldest = r.Integer(); break;
                case "tick_rate": TickRate = r.Number(); break;
                case "cpu_us": CpuUs = r.Integer(); break;
                case "memory": Memory = r.Integer(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The daemon's worlds.</summary>
    public class WorldsReply : Reply
    {
        /// <summary>by name</summary>
        public List<World> Worlds;
        /// <summary>there are more than limit</summary>
        public bool Truncated;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "worlds": Worlds = r.List(x => x.Object(new World())); break;
                case "truncated": Truncated = r.Boolean(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What the files gave.</summary>
    public class ReloadedReply : Reply
    {
        /// <summary>how many worlds</summary>
        public long Worlds;
        /// <summary>how many colliders</summary>
        public long Colliders;
        /// <summary>how many warnings</summary>
        public long Warnings;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "worlds": Worlds = r.Integer(); break;
                case "colliders": Colliders = r.Integer(); break;
                case "warnings": Warnings = r.Integer(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>What a token allows.</summary>
    public static class AccessLevel
    {
        public const string Read = "read";
        public const string Write = "write";
    }

    /// <summary>An accepted token.</summary>
    public class AccessReply : Reply
    {
        /// <summary>what it allows</summary>
        public string Access;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "access": Access = r.String(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The daemon's version.</summary>
    public class VersionReply : Reply
    {
        /// <summary>of the daemon</summary>
        public string Version;
        /// <summary>of the protocol</summary>
        public long Protocol;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "version": Version = r.String(); break;
                case "protocol": Protocol = r.Integer(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>The daemon's counters, since it started.</summary>
    public class StatsReply : Reply
    {
        /// <summary>of the daemon</summary>
        public string Version;
        /// <summary>since it started</summary>
        public long UptimeSeconds;
        /// <summary>open, total and refused</summary>
        public Dictionary<string, long> Connections;
        /// <summary>how many worlds</summary>
        public long Worlds;
        /// <summary>how many colliders, in all worlds</summary>
        public long Colliders;
        /// <summary>used, limit and resident, in bytes</summary>
        public Dictionary<string, long> Memory;
        /// <summary>for each: count, p50_us, p99_us, p999_us and max_us</summary>
        public Dictionary<string, Dictionary<string, double>> Operations;
        /// <summary>counts by code</summary>
        public Dictionary<string, long> Errors;
        /// <summary>counts by reason</summary>
        public Dictionary<string, long> Verdicts;
        /// <summary>requests run by workers: open, total and cancelled</summary>
        public Dictionary<string, long> Jobs;
        /// <summary>ok and failed</summary>
        public Dictionary<string, long> Reloads;
        /// <summary>with --record: active, stopped, deleted and bytes</summary>
        public Dictionary<string, long> Recordings;
        /// <summary>with --state: bytes, compactions and failing</summary>
        public object Storage;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "version": Version = r.String(); break;
                case "uptime_seconds": UptimeSeconds = r.Integer(); break;
                case "connections": Connections = r.Map(x => x.Integer()); break;
                case "worlds": Worlds = r.Integer(); break;
                case "colliders": Colliders = r.Integer(); break;
                case "memory": Memory = r.Map(x => x.Integer()); break;
                case "operations": Operations = r.Map(x => x.Map(y => y.Number())); break;
                case "errors": Errors = r.Map(x => x.Integer()); break;
                case "verdicts": Verdicts = r.Map(x => x.Integer()); break;
                case "jobs": Jobs = r.Map(x => x.Integer()); break;
                case "reloads": Reloads = r.Map(x => x.Integer()); break;
                case "recordings": Recordings = r.Map(x => x.Integer()); break;
                case "storage": Storage = r.Any(); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }

    /// <summary>Entries of the operation table.</summary>
    public class HelpReply : Reply
    {
        /// <summary>
        /// each with name and summary; with topic, also its fields, reply and example
        /// </summary>
        public List<object> Operations;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "operations": Operations = r.List(x => x.Any()); break;
                default: base.ReadMember(r, key); break;
            }
        }
    }
}
