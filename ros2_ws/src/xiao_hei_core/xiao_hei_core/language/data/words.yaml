# The words of the grammar, by kind. Commas part the phrases; (a|b) is a choice, [a|b] an optional one, and _ joins
# words inside a choice. $name is any phrase of that list in lists.yaml.
# The longest phrase wins. Every value is read as text, so `on` needs no quotes.

relation:  # followed by an anchor
  on: on, onto, upon, atop [of], on [the] top of, ontop [of], at the top of, supported by, stacked on, held by, (hang|hangs|hanging|hung|suspended) from
  in: in, inside [of], within, into
  above: (under|below|beneath) which [there_is|there_are], above, over, over [the] top of, higher than
  below: (above|over) which [there_is|there_are], below, under, underneath, beneath, lower than, (at|on) the bottom of, covered (by|with), tucked (under|into|in)
  near: >
    near [to], nearby, close (to|by), by, beside, besides, next [to], nextto, adjacent [to], against, up against,
    anywhere near, touching, touches, alongside, along, around, surround, surrounds, surrounding, surrounded by, flank, flanking,
    on (either|each|both) (side|sides) of, near by, neighboring, at, attached to,
    connected to, toward, towards, outside [of], (at|on|to|by) the side of, in the vicinity of, (in|at|on) the corner of, within (a|1|one) (meter|metre) of,
    pushed (into|in|to|up_to), (on|at) the same (wall|side) as, (in_line|aligned|grouped) with, in proximity to
  far: far [away] from, away from, distant from, a long way from
  closest: (closest|nearest|closer|nearer) [to|towards|toward|from|by], closes to, most (near|close) [to]
  farthest: >
    (farthest|furthest|farther|further|furtherest|fartherest) [away] [from|to|of], most (distant|far|remote) [away] [from],
    most away from
  between: >
    [in] between, inbetween, (in|at) the (middle|center|centre) of, flanked by, (midway|halfway|sandwiched) between,
    amid, among
  supporting: (on|upon) which [there_is|there_are], supporting, supports, holding [up], holds, carrying, topped (with|by)
  containing: in which [there_is|there_are], containing, contains, (filled_with|full_of)
  facing: faces, (pointing|pointed|turned|facing|faces) (at|to|toward|towards)
  opposite: >
    opposite [of|to|from], across [the_room] from, across, on the (opposite|other) (wall|side|end) [of_the_room] (of|from|to|as)
  left_of: >
    [on|to|at] [the] [far|immediate|very|direct] left [hand] [side] (of|from), left to, (on|to) the left [side] when facing
  right_of: >
    [on|to|at] [the] [far|immediate|very|direct] right [hand] [side] (of|from), right to, (on|to) the right [side] when facing
  in_front_of: in [the] front of, infront [of], front of, ahead of, in from of, (at|on) the front of
  behind: behind, (on|in|at) [the] back of, (at|to) the rear of

quality:  # before a noun, or after "is"
  leftmost: "[far|most|very|furthest|farthest] left [hand|most] [side], leftmost, lefthand"
  rightmost: "[far|most|very|furthest|farthest] right [hand|most] [side], rightmost, righthand"
  frontmost: front, frontmost, front most
  backmost: back, rear, backmost, far
  highest: highest [up], higher [up], high [up], upper [most], uppermost, top [most], topmost, overhead, elevated, raised
  lowest: lowest, lower, bottom [most], bottommost
  largest: largest, larger, biggest, bigger
  smallest: smallest, smaller, tiniest, littlest
  tallest: tallest, taller
  shortest: shortest, shorter
  longest: longest, longer, widest, wider
  narrowest: narrowest, narrower, thinnest, thinner, skinnier, skinniest, slimmer
  darkest: darkest, darker
  lightest: lightest, lighter, brightest, brighter
  large: large, big, huge, giant, massive, double, oversized
  small: small, little, tiny, mini
  tall: tall
  short: short, low
  long: long, wide
  narrow: narrow, thin, skinny, slim
  dark: dark [colored|coloured]
  light: light (colored|coloured), pale
  middle: middle, center, centre, central, centered
  end: end, last, outer, outermost
  corner: corner
  alone: lone, alone, isolated, solitary, single, lonely
  square: square, round, circular, circle, rounded, cylindrical
  oblong: rectangular, rectangle, oblong, oval
  upright: vertical, upright, vertically
  flat: horizontal, horizontally

place:  # after a noun, unless another noun follows ("on the left desk")
  leftmost: >
    (on|to|at|in|towards|from) [the|your|my] [far|very|most|extreme] left [hand|most] [side|end] [of_the_room],
    (furthest|farthest|further|farther|most|more|closest|all_the_way) (to|on) [the|your] left [side]
  rightmost: >
    (on|to|at|in|towards|from) [the|your|my] [far|very|most|extreme] right [hand|most] [side|end] [of_the_room],
    (furthest|farthest|further|farther|most|more|closest|all_the_way) (to|on) [the|your] right [side]
  frontmost: (in|at) [the] front
  closest_to_me: (closest|closer|nearest|nearer|next|near|close) [to] (you|me|us)
  farthest_from_me: (farthest|furthest|further|farther) [away] from (you|me|us)
  backmost: >
    (in|at) [the] [very|far] (back|rear) [of_the_room], (farthest|furthest|further|farther) back
  highest: >
    (on|at|from) [the] [very] top, up (high|top), on top of the (other|others|stack|pile), off [of] the (floor|ground),
    (closest|closer|nearest) to the ceiling
  lowest: >
    (on|at|from) [the] [very] bottom [of_the_stack], (closest|closer|nearest|lower|lowest|low) to the (floor|ground)
  middle: in [the] [very] (middle|center|centre), (in_between|between) the (others|other_two)
  center: (in|at|near|towards|toward|closest_to|closer_to|nearest|nearest_to) [the] [very] (middle|center|centre) of [the] room
  corner: >
    (in|at|into|near|by|closest_to|closer_to|nearest|nearest_to|next_to|on) [the|a] [far|very|back] corner [of_the_room]
  end: (at|on) the [far|very] (end|edge)
  alone: "[all] by (itself|themselves|its_self), on (its|their) own, (away|apart|separate|separated) from [all] the (others|rest)"

color:
  black: black, blackish, charcoal
  white: white, whitish, ivory, off white
  gray: gray, grey, grayish, greyish, silver, steel, metal, metallic
  red: red, reddish, maroon, burgundy, crimson
  orange: orange
  yellow: yellow, yellowish, gold, golden
  green: green, greenish, olive, lime
  blue: blue, bluish, blueish, navy, teal, turquoise, aqua, cyan
  purple: purple, violet, lavender, magenta
  pink: pink, pinkish
  brown: brown, brownish, wooden, wood, cardboard
  beige: beige, tan, cream

room:
  kitchen: kitchen [area], kitchenette
  bedroom: bedroom, bed room
  bathroom: bathroom, powder room, bath room, washroom, restroom
  living room: living (room|area), livingroom, lounge, sitting room, family room
  dining room: dining (room|area)
  office: office, study, home office
  hallway: hallway, hall, corridor, entryway
  laundry room: laundry room, laundry, utility room
  kids room: (kids|kid|childrens|children|child|play) room, playroom, nursery
  garage: garage

ordinal: {1: "first, 1st", 2: "second, 2nd", 3: "third, 3rd", 4: "fourth, 4th", 5: "fifth, 5th", 6: "sixth, 6th",
          7: "seventh, 7th", 8: "eighth, 8th", 9: "ninth, 9th", 10: "tenth, 10th"}

number:  # at least so many
  1: many, few, (pair|set|group|row|couple|cluster|bunch|lot|lots|line) of
  2: "[at_least] (two|2), both [of], several, multiple, more than (one|1)"
  3: "[at_least] (three|3), more than (two|2)"
  4: "[at_least] (four|4), more than (three|3)"
  5: five, 5
  6: six, 6
  7: seven, 7
  8: eight, 8
  9: nine, 9
  10: ten, 10

purpose:  # what is asked for by its use, and the kind that serves
  cup: ($something) ($wecan) drink [water|tea|coffee|my_tea|my_coffee] (from|out_of|with)
  bottle: ($something) ($wecan) drink
  food: ($something) ($wecan) (eat|snack_on)
  plate: ($something) ($wecan) eat (from|off|on)
  book: ($something) ($wecan) read
  toy: ($something) ($wecan) play with
  seat: ($something|$somewhere) ($wecan) sit [down] [on|in]
  bed: ($something|$somewhere) ($wecan) (sleep|lie_down|nap|take_a_nap|have_a_nap) [on|in]

determiner: >
  the, teh, a, an, this, these, those, some, any, my, your, our, another, other, all [of], each, every, only, 1, correct,
  target, same, his, her, their, its, one of, at least one
one: one, ones, option
it: it, them, itself, this one
own:  # "with a lamp on top", "with a lamp to its left"
  on: on (its|their) (top|surface|seat)
  left_of: (on|to) its left [side]
  right_of: (on|to) its right [side]
  near: (at|on|by|to) its side
part: >  # of an object; the whole stands in for it
  (foot|head|end|edge|side|sides|arm|base|part|section|piece|portion|half|surface|rest) of, the front of
that: (that|which|who) [is|are], thats
is: is, are, was, were, be, will be, should be, it is, it s, they are, this is, i am
with: with, where, having, (that|which) (has|have|has_got)
has: has, have, it has
without: without, with no, (that|which) (has|have) no, (has|have) no
not: not [to], no, isnt, arent, doesnt, does not, dont, do not, never, nor, neither, cannot, except, other than, rather than
and: and, but, as well as, also, plus
or: or
of: of, out of
to: to, from
there: there (is|are), theres, you (will_see|see|should_see|can_see)

facing: facing, facing the front of
look: >
  [when|while|if|as] [you|you_are|youre|you_were] (looking|look|staring) [directly|straight] [at|toward|towards|to|into|out] [the_front_of],
  (when|while|if|as|you) [you|you_are|youre|you_were|are] (facing|face) [directly] [toward|towards] [the_front_of], face,
  (walking|turn|turning) (toward|towards), staring
stand: >
  [when|while|if|as] [you|you_are|youre] (standing|stand) (at|in|by|near|next_to|in_front_of|on),
  (when|while|if|as) [you|you_are|youre] (sitting|sit|seated|lying|laying) (at|in|on), with your back (to|against|towards),
  looking [in] from, (seen|viewed|as_seen) from
enter: >
  [when|while|if|as|upon] [you|you_are|youre] (entering|enter|walking_in|walk_in|coming_in|come_in|walk_into|walking_into) [from|through] [the_room],
  (when|if|as) you [just] (walk|walked|come) through

find: >
  [go|go_and|go_to] find [me], select, choose, pick [out], ($seek), identify, show [me], point (to|at|out), click [on], where (is|are), wheres,
  (i_am|you_are|im|youre|we_are) looking for, (i|you|we) (want|need), (which|what) is, whats, mark,
  is there, where did (i|we|you) (leave|put)
count: how many [of], count [up] [the_number_of|how_many], [what_is|whats] [the] [total] number of

# Routes
go: >
  ($drive|goes|move|continue|return|get|run) [back|over|on|up|down|straight|directly|upstairs|downstairs|forward|across] (to|near|near_to|toward|towards|by|next_to|close_to|beside|into|in_front_of|behind|under),
  (go|move|drive|walk|head) to the (corner|area|spot|place|space) (near|by|next_to|beside|behind|in_front_of),
  (head|make) for, go [and] (stand|stop|wait) (at|by|near|next_to|beside|in_front_of), come to a (stop|halt) (at|by|near|next_to|beside),
  (take|follow) the (path|route|way) [that_leads|leading] (to|toward|towards),
  ($wait|stopping|ending|finishing|halt|arrive|pause|start|begin) [up] (at|by|near|next_to|beside|close_to|in_front_of|on|in),
  (going|moving|driving|walking|heading) (to|near|into), approach, approaching, visit, visiting, reach, reaching
pass: >
  (take|follow|use|choose|go_along|go_through) (the|a) (path|route|way) [that_is|that_goes|that_passes|that_runs|going|passing] (near|by|past|next_to|beside|along|alongside|close_to|around|behind|in_front_of|under|through),
  (take|follow|use) (the|a) (path|route|way) (to|on) the (left|right) [side] of, turn [left|right] at, (exit|leave) (through|by),
  pass [by|near|next_to|beside|close_to|along|in_front_of|behind|through], (go|move|drive|walk|head|travel|continue) (past|along|around|alongside|through|from),
  (going|driving|walking|cutting|passing|cut) through, cross, crossing, swing by, circle around, (go|walk|drive) (up|down)
gap: >
  (take|follow|use|choose|go_along|go_through|pass_through|drive_through|walk_through) (the|a) [narrow] (path|pathway|route|way|gap|passage|aisle|space|opening) [that_is|that_goes|that_passes|that_runs|going|passing] [in] between,
  (go|pass|move|drive|walk|head|navigate|travel|proceed|continue|squeeze|cut|slip|weave|cross|stop) [through] [in] between,
  (go|move|drive|walk|head) (to|into) the (area|space|spot|gap) between
via:  # said after the leg that it comes before
  pass_near: >
    via, past, by way of, [by|while] passing [by|near|next_to|close_to], [by|while] (going|driving|walking|moving) (past|by),
    [by|via|through|along|using|taking|by_taking|following] the (path|paths|route|way) (near|by|past|next_to|beside|along|close_to|around)
  pass_between: >
    [by|while] (passing|going|driving|walking|moving) [through] [in] between,
    [by|via|through|along|using|taking|by_taking|following] (the|a) (path|paths|route|way|gap|passage|space|opening) [in] between
avoid: >
  [while] (avoid|avoiding|avoids) [the_area|the_region|the_space], (stay|staying|keep|keeping) (away_from|clear_of|off|out_of),
  (steer|steering) clear of, bypass, bypassing
then: >
  then, followed by, and then, after (that|which), afterwards, afterward, finally, lastly, at last, later, from there,
  subsequently, once, until, (when|once|after) (youre|you_are|thats|that_is|it_is) [all] (done|finished), (when|once) (done|finished)
after: after, but first
before: before, on (the|your) way to

filler: >  # add nothing, and are not reported
  ($polite), tell me, robot, directly, very, slightly, almost, most, more, quite, really, somewhat, straight, located, situated, positioned,
  placed, sitting, sits, sit, sat, lying, lies, laying, lays, resting, rests, standing, stands, hanging, hang, hangs, hung,
  [wall|ceiling] mounted, leaning, set, kept, found, seen, can be (found|seen), here, there, in total, altogether, (colored|coloured),
  in (color|colour), shaped, sized, physically, (in|of) (the|this) (room|scene),
  (in|of|around) (the|this|my|our) [whole|entire] (home|house|apartment|flat|loft), in the studio, (do|can) you see,
  you, i, we, will, would, should, when, while, if, so, s, to (pick|choose|select|find), is the (target|one|answer),
  on (the|your) way, along the way, from the side you sit on [it], exactly, still, (stop|wait|stay) there, make sure, painted,
  [when|while|if_you_are] (standing_in|from) the (middle|center|centre) of the room, bright

vague: >  # English that the solver cannot check; reported as ignored, and never taken for a noun or a misspelling
  open, closed, shut, empty, full, messy, clean, dirty, neat, tidy, new, old, nice, pretty, ugly, fancy, plain, soft, hard,
  comfy, comfortable, heavy, plastic, leather, fabric, clear, colorful, shiny, odd, different, similar, main, normal,
  regular, good, bad, favorite, favourite, up, down, out, off, as, than, for, about, like, what, why, how, whose,
  do, does, did, can, could, may, might, been, being, had, he, she, they, me, us, too, either, else, such, because,
  unless, instead, though, although, however, through, together, apart, away, ahead, forward, again, already, even, less, least, much, well,
  way, side, sides, edge, area, spot, space, room, rooms, direction, position, view, level, shape, color, colour, size,
  height, kind, type, sort, half, part, rest, others, nothing, none, see, sees, appears, appear, seems, looks, look, says,
  shows, goes, go, get, got, put, take, bring, make, made, move, use, used, want, need, know, think, tell, give, say, help,
  turn, walk, enter, hand, (l|u) shaped, must, time, today, weather, close, sure, yes, sorry, slowly, quickly, carefully, stop, wait,
  parallel, perpendicular, diagonal, diagonally, visible, stuff, mostly, partly, meter, meters, metre, metres, cm, feet, inches, whether, path, route, certain, cold, copper, sturdy, creamy, sticky, width, form,
  leave, remove, known, shown, given, taken, contain, support, thought, father, quiet, hold, lost, sing, plan

foreign: >  # the commonest words of other languages in the Latin alphabet
  der, das, ist, und, wo, wie, viele, ein, eine, dem, zum, zur, auf, neben, finde, gehe, geh, sind, le, la, les, est, une,
  du, des, sur, dans, ou, trouve, trouvez, trouver, combien, pres, va, el, los, las, una, esta, donde, cuantos, cuantas,
  cerca, del, de, encuentra, busca, hay, il, della, trova, sul, quante, quanti, vicino, onde, encontre, perto, het, een,
  waar, vind, zoek, hoeveel, cari, di, mana, nerede, gdzie, jest, znajdz, hitta, zai, nali, doko, en, et, al, au, un
