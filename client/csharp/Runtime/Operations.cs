// Generated from the operation table by `make generate`. Do not edit.
using System.Collections.Generic;

namespace Collided
{
    public sealed partial class Client
    {
        // These name their own world or need none.
        static readonly HashSet<string> Worldless = new HashSet<string>
        {
            "auth", "help", "ping", "reload", "stats", "use", "world-create", "world-drop",
            "worlds",
        };

        /// <summary>Is a point in a collider or shape?</summary>
        /// <param name="name">the collider; or give shape</param>
        /// <param name="point">the point; or give points</param>
        /// <param name="shape">a shape, in place of name</param>
        /// <param name="points">several points, in place of point</param>
        /// <param name="fit">collide as exact, hull, rect or circle, whatever its own fit</param>
        /// <param name="margin">a gap of at most this much counts as touching</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<InsideReply> PointIn(
            string name = null, Vec? point = null, Shape? shape = null,
            IEnumerable<Vec> points = null, string fit = null, double? margin = null,
            double? at = null, string world = null)
        {
            JsonWriter w = Begin("point-in");
            if (name != null) w.Key("name").Write(name);
            if (point != null) w.Key("point").Write(point.Value);
            if (shape != null) w.Key("shape").Object(shape.Value);
            if (points != null) w.Key("points").List(points, (o, x) => o.Write(x));
            if (fit != null) w.Key("fit").Write(fit);
            if (margin != null) w.Key("margin").Write(margin.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "point-in", world != null, new InsideReply());
        }

        /// <summary>Do two colliders or shapes touch or overlap?</summary>
        /// <param name="a">the first shape</param>
        /// <param name="b">the second shape</param>
        /// <param name="fit">both collide as exact, hull, rect or circle</param>
        /// <param name="margin">a gap of at most this much counts as touching</param>
        /// <param name="detail">also say how far apart, or how deep</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<CollisionReply> PairCollide(
            Shape a, Shape b, string fit = null, double? margin = null, bool? detail = null,
            double? at = null, string world = null)
        {
            JsonWriter w = Begin("pair-collide");
            w.Key("a").Object(a);
            w.Key("b").Object(b);
            if (fit != null) w.Key("fit").Write(fit);
            if (margin != null) w.Key("margin").Write(margin.Value);
            if (detail != null) w.Key("detail").Write(detail.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "pair-collide", world != null, new CollisionReply());
        }

        /// <summary>Set a collider's pose.</summary>
        /// <param name="name">the collider</param>
        /// <param name="x">the new x; left out, it stays</param>
        /// <param name="y">the new y; left out, it stays</param>
        /// <param name="angle">the new angle in radians; left out, it stays</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<Reply> Move(
            string name, double? x = null, double? y = null, double? angle = null,
            string world = null)
        {
            JsonWriter w = Begin("move");
            w.Key("name").Write(name);
            if (x != null) w.Key("x").Write(x.Value);
            if (y != null) w.Key("y").Write(y.Value);
            if (angle != null) w.Key("angle").Write(angle.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "move", world != null, new Reply());
        }

        /// <summary>
        /// Move colliders as far as the world lets them, sliding along what they meet.
        /// </summary>
        /// <param name="moves">names to [dx,dy], or to objects with by, or with to and max</param>
        /// <param name="maxPush">
        /// how far a mover is pushed out of a blocker: by default its diameter
        /// </param>
        /// <param name="up">the direction against gravity; without it nothing is ground</param>
        /// <param name="maxSlope">the steepest ground, in radians: 0.8 by default</param>
        /// <param name="step">the highest ledge that a mover on the ground climbs</param>
        /// <param name="snap">how far a mover is pulled down to stay on the ground</param>
        /// <param name="carry">first follow what each mover stood on at the last tick</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<SlidReply> Slide(
            IEnumerable<KeyValuePair<string, Move>> moves, double? maxPush = null, Vec? up = null,
            double? maxSlope = null, double? step = null, double? snap = null, bool? carry = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, bool? data = null, string world = null)
        {
            JsonWriter w = Begin("slide");
            w.Key("moves").Map(moves, (o, x) => o.Object(x));
            if (maxPush != null) w.Key("max_push").Write(maxPush.Value);
            if (up != null) w.Key("up").Write(up.Value);
            if (maxSlope != null) w.Key("max_slope").Write(maxSlope.Value);
            if (step != null) w.Key("step").Write(step.Value);
            if (snap != null) w.Key("snap").Write(snap.Value);
            if (carry != null) w.Key("carry").Write(carry.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "slide", world != null, new SlidReply());
        }

        /// <summary>Apply poses, all or none, and record the world in history.</summary>
        /// <param name="tick">the tick's number, above the last</param>
        /// <param name="poses">names to [x,y] or [x,y,angle]</param>
        /// <param name="teleports">names that jumped, and are not interpolated</param>
        /// <param name="skipMissing">pass over names that don't exist, instead of failing</param>
        /// <param name="reset">first clear the clock and the history</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<TickedReply> Tick(
            long tick, IEnumerable<KeyValuePair<string, Placement>> poses = null,
            IEnumerable<string> teleports = null, bool? skipMissing = null, bool? reset = null,
            string world = null)
        {
            JsonWriter w = Begin("tick");
            w.Key("tick").Write(tick);
            if (poses != null) w.Key("poses").Map(poses, (o, x) => o.Object(x));
            if (teleports != null) w.Key("teleports").List(teleports, (o, x) => o.Write(x));
            if (skipMissing != null) w.Key("skip_missing").Write(skipMissing.Value);
            if (reset != null) w.Key("reset").Write(reset.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "tick", world != null, new TickedReply());
        }

        /// <summary>Did this shot hit, in the world as the shooter saw it?</summary>
        /// <param name="target">the collider that is claimed to be hit</param>
        /// <param name="from">where the shot starts</param>
        /// <param name="to">where it ends</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="shooter">who fired: never hit, and taken as it is now</param>
        /// <param name="reach">how far from may be from the shooter; needs shooter</param>
        /// <param name="eye">
        /// in the shooter's frame; by default the centroid of its largest part
        /// </param>
        /// <param name="range">how far the contact may be from from</param>
        /// <param name="maxRewind">how many ticks at may be before the newest</param>
        /// <param name="radius">the projectile's radius; without it, a ray</param>
        /// <param name="margin">a miss by at most this much counts as contact</param>
        /// <param name="targets">tags, one of which the target must have</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="dryRun">neither record nor list this shot</param>
        /// <param name="verdict">
        /// on a replay: judge at the moment when this numbered shot was
        /// </param>
        /// <param name="now">on a replay: judge as if this tick were the newest</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<VerdictReply> ValidateHit(
            string target, Vec from, Vec to, double? at = null, string shooter = null,
            double? reach = null, Vec? eye = null, double? range = null, double? maxRewind = null,
            double? radius = null, double? margin = null, IEnumerable<string> targets = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, bool? dryRun = null, long? verdict = null,
            long? now = null, string world = null)
        {
            JsonWriter w = Begin("validate-hit");
            w.Key("target").Write(target);
            w.Key("from").Write(from);
            w.Key("to").Write(to);
            if (at != null) w.Key("at").Write(at.Value);
            if (shooter != null) w.Key("shooter").Write(shooter);
            if (reach != null) w.Key("reach").Write(reach.Value);
            if (eye != null) w.Key("eye").Write(eye.Value);
            if (range != null) w.Key("range").Write(range.Value);
            if (maxRewind != null) w.Key("max_rewind").Write(maxRewind.Value);
            if (radius != null) w.Key("radius").Write(radius.Value);
            if (margin != null) w.Key("margin").Write(margin.Value);
            if (targets != null) w.Key("targets").List(targets, (o, x) => o.Write(x));
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (dryRun != null) w.Key("dry_run").Write(dryRun.Value);
            if (verdict != null) w.Key("verdict").Write(verdict.Value);
            if (now != null) w.Key("now").Write(now.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "validate-hit", world != null, new VerdictReply());
        }

        /// <summary>What does this shot hit, in the world as the shooter saw it?</summary>
        /// <param name="from">where the shot starts</param>
        /// <param name="to">where it ends; or give pellets</param>
        /// <param name="pellets">where each of several paths ends, in place of to</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="until">the tick at which a projectile that left at at arrives</param>
        /// <param name="pierce">how many things it goes through: 0 by default</param>
        /// <param name="shooter">who fired: never hit, and taken as it is now</param>
        /// <param name="reach">how far from may be from the shooter; needs shooter</param>
        /// <param name="eye">
        /// in the shooter's frame; by default the centroid of its largest part
        /// </param>
        /// <param name="range">how far the contact may be from from</param>
        /// <param name="maxRewind">how many ticks at may be before the newest</param>
        /// <param name="radius">the projectile's radius; without it, a ray</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="dryRun">neither record nor list this shot</param>
        /// <param name="verdict">
        /// on a replay: judge at the moment when this numbered shot was
        /// </param>
        /// <param name="now">on a replay: judge as if this tick were the newest</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<ShotsReply> Shoot(
            Vec from, Vec? to = null, IEnumerable<Vec> pellets = null, double? at = null,
            double? until = null, long? pierce = null, string shooter = null, double? reach = null,
            Vec? eye = null, double? range = null, double? maxRewind = null, double? radius = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, bool? data = null, bool? dryRun = null,
            long? verdict = null, long? now = null, string world = null)
        {
            JsonWriter w = Begin("shoot");
            w.Key("from").Write(from);
            if (to != null) w.Key("to").Write(to.Value);
            if (pellets != null) w.Key("pellets").List(pellets, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (until != null) w.Key("until").Write(until.Value);
            if (pierce != null) w.Key("pierce").Write(pierce.Value);
            if (shooter != null) w.Key("shooter").Write(shooter);
            if (reach != null) w.Key("reach").Write(reach.Value);
            if (eye != null) w.Key("eye").Write(eye.Value);
            if (range != null) w.Key("range").Write(range.Value);
            if (maxRewind != null) w.Key("max_rewind").Write(maxRewind.Value);
            if (radius != null) w.Key("radius").Write(radius.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (dryRun != null) w.Key("dry_run").Write(dryRun.Value);
            if (verdict != null) w.Key("verdict").Write(verdict.Value);
            if (now != null) w.Key("now").Write(now.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "shoot", world != null, new ShotsReply());
        }

        /// <summary>
        /// A world's shots with their replies: all of a replay's, or a live match's recent ones.
        /// </summary>
        /// <param name="after">only shots numbered above this, for paging</param>
        /// <param name="before">
        /// only shots numbered below this, and the last of them rather than the first
        /// </param>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="shooter">only shots by this collider</param>
        /// <param name="target">only shots that claim or hit this collider</param>
        /// <param name="reason">only shots with this reason</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<VerdictsReply> Verdicts(
            long? after = null, long? before = null, long? limit = null, string shooter = null,
            string target = null, string reason = null, string world = null)
        {
            JsonWriter w = Begin("verdicts");
            if (after != null) w.Key("after").Write(after.Value);
            if (before != null) w.Key("before").Write(before.Value);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (shooter != null) w.Key("shooter").Write(shooter);
            if (target != null) w.Key("target").Write(target);
            if (reason != null) w.Key("reason").Write(reason);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "verdicts", world != null, new VerdictsReply());
        }

        /// <summary>What touches a shape or a point? Finds sensors too.</summary>
        /// <param name="shape">the shape; or give point</param>
        /// <param name="point">a point, in place of shape</param>
        /// <param name="margin">a gap of at most this much counts as touching</param>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<OverlapsReply> Overlap(
            Shape? shape = null, Vec? point = null, double? margin = null, long? limit = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, bool? data = null, double? at = null,
            string world = null)
        {
            JsonWriter w = Begin("overlap");
            if (shape != null) w.Key("shape").Object(shape.Value);
            if (point != null) w.Key("point").Write(point.Value);
            if (margin != null) w.Key("margin").Write(margin.Value);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "overlap", world != null, new OverlapsReply());
        }

        /// <summary>What does a ray hit first?</summary>
        /// <param name="from">where the ray starts</param>
        /// <param name="to">where it ends</param>
        /// <param name="all">give a hit for each collider on the way, not just the nearest</param>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<ImpactsReply> Raycast(
            Vec from, Vec to, bool? all = null, long? limit = null, IEnumerable<string> tags = null,
            IEnumerable<string> without = null, IEnumerable<string> ignore = null,
            bool? data = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("raycast");
            w.Key("from").Write(from);
            w.Key("to").Write(to);
            if (all != null) w.Key("all").Write(all.Value);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "raycast", world != null, new ImpactsReply());
        }

        /// <summary>Where does a moving shape stop?</summary>
        /// <param name="shape">the shape that moves</param>
        /// <param name="by">its whole move, as [dx,dy]</param>
        /// <param name="all">give a hit for each collider on the way, not just the nearest</param>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<ImpactsReply> Sweep(
            Shape shape, Vec by, bool? all = null, long? limit = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, bool? data = null, double? at = null,
            string world = null)
        {
            JsonWriter w = Begin("sweep");
            w.Key("shape").Object(shape);
            w.Key("by").Write(by);
            if (all != null) w.Key("all").Write(all.Value);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "sweep", world != null, new ImpactsReply());
        }

        /// <summary>What is nearest to a point?</summary>
        /// <param name="point">the point</param>
        /// <param name="within">the greatest distance</param>
        /// <param name="limit">how many to give: 1 by default</param>
        /// <param name="cone">
        /// angle and spread: only what lies within spread radians either side of angle
        /// </param>
        /// <param name="blockers">tags of what blocks sight; adds visible to each hit</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="data">give each hit its part's data, else its collider's</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<NeighboursReply> Nearest(
            Vec point, double? within = null, long? limit = null, Cone? cone = null,
            IEnumerable<string> blockers = null, IEnumerable<string> tags = null,
            IEnumerable<string> without = null, IEnumerable<string> ignore = null,
            bool? data = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("nearest");
            w.Key("point").Write(point);
            if (within != null) w.Key("within").Write(within.Value);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (cone != null) w.Key("cone").Object(cone.Value);
            if (blockers != null) w.Key("blockers").List(blockers, (o, x) => o.Write(x));
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Write(data.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "nearest", world != null, new NeighboursReply());
        }

        /// <summary>Who can see whom?</summary>
        /// <param name="targets">tags of what can be seen</param>
        /// <param name="viewers">the colliders that look, each from its eye</param>
        /// <param name="points">viewers with no body, by name</param>
        /// <param name="blockers">
        /// tags of what blocks sight: by default every solid that is no target
        /// </param>
        /// <param name="within">how far a viewer sees</param>
        /// <param name="spread">
        /// a collider sees only this many radians either side of its angle
        /// </param>
        /// <param name="margin">a target also counts if a line of sight passes this near it</param>
        /// <param name="peek">a viewer also looks from eight points this far from its eye</param>
        /// <param name="exposure">
        /// also give the fraction of each seen target's angle that is open
        /// </param>
        /// <param name="eye">where a collider looks from, in its own frame</param>
        /// <param name="without">tags of what is neither seen nor blocks</param>
        /// <param name="ignore">names of what is neither seen nor blocks</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<SightingsReply> Visible(
            IEnumerable<string> targets, IEnumerable<string> viewers = null,
            IEnumerable<KeyValuePair<string, Vec>> points = null,
            IEnumerable<string> blockers = null, double? within = null, double? spread = null,
            double? margin = null, double? peek = null, bool? exposure = null, Vec? eye = null,
            IEnumerable<string> without = null, IEnumerable<string> ignore = null,
            double? at = null, string world = null)
        {
            JsonWriter w = Begin("visible");
            w.Key("targets").List(targets, (o, x) => o.Write(x));
            if (viewers != null) w.Key("viewers").List(viewers, (o, x) => o.Write(x));
            if (points != null) w.Key("points").Map(points, (o, x) => o.Write(x));
            if (blockers != null) w.Key("blockers").List(blockers, (o, x) => o.Write(x));
            if (within != null) w.Key("within").Write(within.Value);
            if (spread != null) w.Key("spread").Write(spread.Value);
            if (margin != null) w.Key("margin").Write(margin.Value);
            if (peek != null) w.Key("peek").Write(peek.Value);
            if (exposure != null) w.Key("exposure").Write(exposure.Value);
            if (eye != null) w.Key("eye").Write(eye.Value);
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "visible", world != null, new SightingsReply());
        }

        /// <summary>Which colliders touch each other?</summary>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<PairsReply> Pairs(
            long? limit = null, IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("pairs");
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "pairs", world != null, new PairsReply());
        }

        /// <summary>The convex hull, bounding box and smallest enclosing circle.</summary>
        /// <param name="name">the collider; or give names, shape or points</param>
        /// <param name="names">several colliders, taken together</param>
        /// <param name="shape">a shape</param>
        /// <param name="points">one or more points</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<HullReply> HullOf(
            string name = null, IEnumerable<string> names = null, Shape? shape = null,
            IEnumerable<Vec> points = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("hull-of");
            if (name != null) w.Key("name").Write(name);
            if (names != null) w.Key("names").List(names, (o, x) => o.Write(x));
            if (shape != null) w.Key("shape").Object(shape.Value);
            if (points != null) w.Key("points").List(points, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "hull-of", world != null, new HullReply());
        }

        /// <summary>Add or replace colliders, all or none.</summary>
        /// <param name="name">the collider's name; or give colliders</param>
        /// <param name="collider">
        /// a shape, with optional tags, data, sensor, solid, fit and more
        /// </param>
        /// <param name="colliders">names to colliders, in place of name and collider</param>
        /// <param name="keepPose">a name that exists keeps its pose</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<CountReply> Put(
            string name = null, ColliderDef collider = null,
            IEnumerable<KeyValuePair<string, ColliderDef>> colliders = null, bool? keepPose = null,
            string world = null)
        {
            JsonWriter w = Begin("put");
            if (name != null) w.Key("name").Write(name);
            if (collider != null) w.Key("collider").Object(collider);
            if (colliders != null) w.Key("colliders").Map(colliders, (o, x) => o.Object(x));
            if (keepPose != null) w.Key("keep_pose").Write(keepPose.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "put", world != null, new CountReply());
        }

        /// <summary>Change some of a collider's fields, and keep the rest and its pose.</summary>
        /// <param name="name">the collider</param>
        /// <param name="shape">its new shape, or a collider whose geometry it will share</param>
        /// <param name="tags">its new tags</param>
        /// <param name="data">its new data; null clears it</param>
        /// <param name="solid">false makes it a marker, which blocks nothing</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<Reply> Update(
            string name, Shape? shape = null, IEnumerable<string> tags = null, object data = null,
            bool? solid = null, string world = null)
        {
            JsonWriter w = Begin("update");
            w.Key("name").Write(name);
            if (shape != null) w.Key("shape").Object(shape.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (data != null) w.Key("data").Any(data);
            if (solid != null) w.Key("solid").Write(solid.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "update", world != null, new Reply());
        }

        /// <summary>A collider, in the form that put takes.</summary>
        /// <param name="name">the collider</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<StoredReply> Get(string name, double? at = null, string world = null)
        {
            JsonWriter w = Begin("get");
            w.Key("name").Write(name);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "get", world != null, new StoredReply());
        }

        /// <summary>Remove a collider.</summary>
        /// <param name="name">the collider</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<Reply> Delete(string name, string world = null)
        {
            JsonWriter w = Begin("delete");
            w.Key("name").Write(name);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "delete", world != null, new Reply());
        }

        /// <summary>
        /// Give back a collider as its file has it, or as its world's base had it.
        /// </summary>
        /// <param name="name">the collider</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<Reply> Revert(string name, string world = null)
        {
            JsonWriter w = Begin("revert");
            w.Key("name").Write(name);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "revert", world != null, new Reply());
        }

        /// <summary>The names of a world's colliders.</summary>
        /// <param name="prefix">only names that begin with this</param>
        /// <param name="after">only names after this one, for paging</param>
        /// <param name="limit">the most items to give: 1000 by default, 100000 at most</param>
        /// <param name="tags">only colliders with any of these tags</param>
        /// <param name="without">only colliders with none of these tags</param>
        /// <param name="ignore">names to pass over</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<ListingReply> List(
            string prefix = null, string after = null, long? limit = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("list");
            if (prefix != null) w.Key("prefix").Write(prefix);
            if (after != null) w.Key("after").Write(after);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "list", world != null, new ListingReply());
        }

        /// <summary>For a viewer: a world's colliders once, and then what has changed.</summary>
        /// <param name="since">the version of the last reply; without it, everything</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<ChangesReply> Changes(
            long? since = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("changes");
            if (since != null) w.Key("since").Write(since.Value);
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "changes", world != null, new ChangesReply());
        }

        /// <summary>Draw a world as SVG.</summary>
        /// <param name="shot">a shot to draw: from, to, and optionally radius and shooter</param>
        /// <param name="view">the part to draw: x, y, width and height</param>
        /// <param name="show">any of hull, rect, circle and names; names by default</param>
        /// <param name="tags">the shot hits only colliders with any of these tags</param>
        /// <param name="without">the shot passes through colliders with these tags</param>
        /// <param name="ignore">the shot passes through these colliders</param>
        /// <param name="at">a past tick to ask about; may be fractional</param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<PictureReply> Render(
            DrawnShot? shot = null, Rectangle view = null, IEnumerable<string> show = null,
            IEnumerable<string> tags = null, IEnumerable<string> without = null,
            IEnumerable<string> ignore = null, double? at = null, string world = null)
        {
            JsonWriter w = Begin("render");
            if (shot != null) w.Key("shot").Object(shot.Value);
            if (view != null) w.Key("view").Object(view);
            if (show != null) w.Key("show").List(show, (o, x) => o.Write(x));
            if (tags != null) w.Key("tags").List(tags, (o, x) => o.Write(x));
            if (without != null) w.Key("without").List(without, (o, x) => o.Write(x));
            if (ignore != null) w.Key("ignore").List(ignore, (o, x) => o.Write(x));
            if (at != null) w.Key("at").Write(at.Value);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "render", world != null, new PictureReply());
        }

        /// <summary>Create a world, empty or as a copy of another.</summary>
        /// <param name="world">the new world's name</param>
        /// <param name="base">the world to copy, sharing its memory</param>
        /// <param name="history">ticks that can be rewound: 128 by default, 4096 at most</param>
        /// <param name="ttl">drop it after this many seconds without a request</param>
        /// <param name="durable">keep it across restarts; needs --state</param>
        /// <param name="record">record it, and keep it across restarts; needs --record</param>
        public Pending<Reply> WorldCreate(
            string world, string @base = null, long? history = null, double? ttl = null,
            bool? durable = null, bool? record = null)
        {
            JsonWriter w = Begin("world-create");
            w.Key("world").Write(world);
            if (@base != null) w.Key("base").Write(@base);
            if (history != null) w.Key("history").Write(history.Value);
            if (ttl != null) w.Key("ttl").Write(ttl.Value);
            if (durable != null) w.Key("durable").Write(durable.Value);
            if (record != null) w.Key("record").Write(record.Value);
            return Enqueue(w, "world-create", false, new Reply());
        }

        /// <summary>Choose this connection's world.</summary>
        /// <param name="world">the world</param>
        public Pending<Reply> Use(string world)
        {
            JsonWriter w = Begin("use");
            w.Key("world").Write(world);
            return Enqueue(w, "use", false, new Reply());
        }

        /// <summary>Remove a world and all that is in it.</summary>
        /// <param name="world">the world</param>
        public Pending<Reply> WorldDrop(string world)
        {
            JsonWriter w = Begin("world-drop");
            w.Key("world").Write(world);
            return Enqueue(w, "world-drop", false, new Reply());
        }

        /// <summary>The worlds.</summary>
        /// <param name="after">only worlds after this one, for paging</param>
        /// <param name="limit">the most worlds to give; all by default</param>
        /// <param name="detail">also give each world's tick rate, CPU time and memory</param>
        public Pending<WorldsReply> Worlds(
            string after = null, long? limit = null, bool? detail = null)
        {
            JsonWriter w = Begin("worlds");
            if (after != null) w.Key("after").Write(after);
            if (limit != null) w.Key("limit").Write(limit.Value);
            if (detail != null) w.Key("detail").Write(detail.Value);
            return Enqueue(w, "worlds", false, new WorldsReply());
        }

        /// <summary>Read the files again, all or nothing, keeping clients' changes.</summary>
        public Pending<ReloadedReply> Reload()
        {
            JsonWriter w = Begin("reload");
            return Enqueue(w, "reload", false, new ReloadedReply());
        }

        /// <summary>Give a token.</summary>
        /// <param name="token">
        /// the text of the daemon's token file, or of its read token file
        /// </param>
        /// <param name="world">the world, in place of the client's own</param>
        public Pending<AccessReply> Auth(string token = null, string world = null)
        {
            JsonWriter w = Begin("auth");
            if (token != null) w.Key("token").Write(token);
            if (world != null) w.Key("world").Write(world);
            return Enqueue(w, "auth", false, new AccessReply());
        }

        /// <summary>Is the daemon there?</summary>
        public Pending<VersionReply> Ping()
        {
            JsonWriter w = Begin("ping");
            return Enqueue(w, "ping", false, new VersionReply());
        }

        /// <summary>Counts, latencies, memory and connections.</summary>
        public Pending<StatsReply> Stats()
        {
            JsonWriter w = Begin("stats");
            return Enqueue(w, "stats", false, new StatsReply());
        }

        /// <summary>The operations, or all about one.</summary>
        /// <param name="topic">an operation</param>
        public Pending<HelpReply> Help(string topic = null)
        {
            JsonWriter w = Begin("help");
            if (topic != null) w.Key("topic").Write(topic);
            return Enqueue(w, "help", false, new HelpReply());
        }
    }
}
