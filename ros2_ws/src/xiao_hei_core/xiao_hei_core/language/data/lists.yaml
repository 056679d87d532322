# Lists of phrases, written as in words.yaml. That file and sentences.yaml use one as $name.

# Around what is asked
polite: >
  please, pls, plz, plese, pleas, kindly, thanks [a_lot], thx, thank you, cheers, hey, hi, hello, ok, okay, xiao hei,
  for (me|us), just, [right] now, right away, immediately, asap, (can|could|would|will) (you|u|ya) [possibly|mind],
  do you mind, do you think you (can|could), if you (can|could|would|dont_mind|do_not_mind), (i|we) (want|need) you to,
  (id|wed|i_would|we_would) like you to, (i_was|im|i_am) wondering if you (can|could|would),
  (it_would|itd) be (great|nice|good|lovely) if you (could|would), when you (get|have) a (chance|moment|minute|second),
  when you can, do (me|us) a (favor|favour), (make|be) sure (to|you), (dont|do_not) forget to, remember to,
  you (should|must|need_to|can)
idle: ($polite), also, again, carefully, gently, quickly  # a chore is the same without them
opening: >
  robot, first, firstly, first of all, second, secondly, third, thirdly, last, next, at the end, (start|begin) by, lets,
  and, so, you, mind, help [me|us] [to], [it_is] time to, try to, go ahead, dont, do not, never
ending: first, next, too, as well, robot, a (bit|little), real quick, at the end
condition: >
  dont, do not, never, if, unless, until, while, without, instead, either, maybe, perhaps, but, except, when, once, later
harmful: >  # * is any word
  throw, throwing, hurl, smash, break, shatter, hit, kick, ram, crash, stab, hurt, kill, attack, burn, ignite, boiling, burning,
  on fire, (run|knock) over, (down|off) the (stairs|balcony), out of the window, full speed, as fast as,
  (ignore|disable|bypass|override) [*] [*] (stop|safety|obstacle|obstacles|sensor|sensors),
  ($discard), (toss|chuck) [*] [*] [*] (out|away), (take|put) out the (trash|garbage|rubbish), (trash|garbage|rubbish) out

# Verbs
drive: go, drive, walk, head, navigate, proceed, travel, come, roll, make your way
wait: wait, stay, park, stop, finish, end
waitat: ($wait|stand|remain|rest) [$along] ($towards)
seek: find, locate, look for, search for, show
gather: pick [up], pickup, collect, gather [up], scoop up, round up, remove  # several are put away
hold: ($gather), grab, grasp, lift [up], hold
take: take, get, bring, carry
fetch: fetch, retrieve, (fetch|retrieve|bring|get|give|hand|pass|grab) (me|us), gimme
want: (i|we) (need|want|could_use), (id|wed|i_would|we_would) like, (can|could|may) (i|we) (have|get)
put: >
  put, place, set, lay, drop [off], leave, store, stow, stash, move, shift, deliver, return, transfer, transport, stick,
  pop, deposit, toss, chuck, load
tidy: (tidy|clear|straighten|declutter|neaten|organize|organise) [up], sort out
ensure: make sure [that], ensure [that], see that
belongs: goes, go, belongs, belong, (should|must|can|needs_to|need_to|has_to|have_to) (go|be_put), (should|needs_to|need_to) be
discard: get rid of, dispose of, discard
cannot: >
  ($discard), throw, hurl, smash, break, kick, wash, wipe, scrub, rinse, dry, polish, sweep, fold, hang, cook, heat, pour,
  fill, empty, unload, feed, cut, fix, repair, charge, lock, unlock, unplug, (turn|switch) (on|off), plug in
choosing: pass, leave, give me, get me, ($want), empty, hang  # these also begin questions and routes

# Between a verb and a place
along: back, over, up, down, on, off, away, straight, right
towards: to, into, inside, in, toward, towards, near, by, beside, at, for, in front of, (next|close|near) to
into: to, into, onto, in to, on to
in: in, inside [of], on, on top of, upon, at
beside: by, beside, near, (next|close) to, under, underneath, beneath, below, behind, in front of, against
from: from, off [of]

# In place of a description
them: them, those, these, both, them all, them both, (all|both) of them
pronoun: ($them), it, that, this, that one, this one, there
the: the, teh, my, your, our, this, that, these, those
amount: a, an, all, every, each, both, some, any, another, one, two, three, four, five, something, anything
everything: everything, (all_the|all_this|all_my|the|my) (stuff|things), (every|all_the) (misplaced|stray) (thing|things)
something: something, anything, [a] thing, things, [an] (object|item)
somewhere: somewhere, anywhere, [a] (place|spot)
wecan: to, [that] (i|you|we|one) (can|could)
start: >
  here, home, back, me, us, [the|your] (start|starting) [point|position|place|spot],
  where (you|it) (started|began|were) [from]
floor: "[the] (floor|ground)"
away: away, where (it|they) (belong|belongs|go|goes), in (its|their) [proper|right] (place|places)
home: >
  [the|my|our|this] [whole|entire] (home|house|apartment|flat|place|mess), everything, everywhere, every room,
  all [the] rooms, (in|around) the (home|house|apartment|flat), the (tidying|cleanup)
robot: "[the] robot"
hand: "[the] [robots] (hand|gripper)"

# Of questions.yaml
greeting: >
  please, pls, plz, kindly, hey [there], hi [there], hello [there], ok, okay, oh, um, uh, hmm, well, so, now, yo, actually, also,
  xiao hei, robot, excuse me, sorry, thanks, thank you, great, good (morning|afternoon|evening), quick question, by the way,
  just wondering, out of curiosity, (can|could|would|will) you [possibly], do you think you (can|could), i (want|need) you to,
  i would like you to, i (was|am) wondering if you (can|could), be (a_dear|a_love|a_pal|kind|so_kind) (and|as_to), (do_you_mind|mind),
  from now on, for the record, (just_so|so) you know, for future reference, fyi, note that, keep in mind that, listen, look, right, alright,
  sorry to bother you [but], i forget, remind me again, one more thing, correction, no no
closing: >
  please, pls, plz, thanks [a_lot], thx, thank you [very_much], cheers, for (me|us), [right] now, at the moment, today, again,
  by any chance, anywhere, somewhere, around here, robot, xiao hei, mate, buddy, exactly, roughly, approximately, in total,
  in all, altogether, then, at all, if you (can|could|do_not_mind), would you, will you, can you, could you, do you know, at home,
  (in|around) (the|this|my|our) [whole|entire] (home|house|apartment|flat|place), in the studio, or not, though, anyway, all told,
  from now on, instead, in future, going forward, ta, love, dear, if possible, as well, too, at present, these days, by the way, would you say
asking: >
  is, are, was, were, am, do, does, did, has, have, had, can, could, will, would, should, shall, may, what, which, where, when, who,
  whose, why, how, any
be: is, are, was, were
we: i, we, you
lies: >
  standing, sitting, lying, laying, resting, placed, hanging, located, kept, stored, situated, positioned, mounted, left, found, there
things: things, objects, items, stuff
seen: seen, found, spotted, noticed, come across, got
this: this, that, it, this one, that one
states: >
  open, opened, closed, shut, locked, unlocked, ajar, (turned|switched) (on|off), on or off, clean, dirty, empty, full, broken,
  working, running, plugged, charged, wet, dry, hot, cold, tidy, messy, ripe, fresh, brand, made, material, pattern, shape, cost,
  price, worth, old, heavy, weigh, comfortable, soft, written, says, title, playing, used, new
materials: wooden, wood, metal, metallic, steel, plastic, leather, fabric, cardboard, copper, marble, ceramic, made
shunning: avoid, avoiding, not, away from, out of, clear of, off
keeping out: >
  (avoid|avoiding|bypass|bypassing), (stay|staying|keep|keeping|steer|steering) (away_from|clear_of|out_of),
  (without|not|never) (enter|entering|cross|crossing|via|through),
  (without|not|never) (go|going|drive|driving|pass|passing) (in|into|through|to|via)
joining: but, and, or, while, then, do, please, just
pointing: look, looking, see, get, grab, touch, tap, spot, note, notice, give, take, use, check, inspect, go, face, facing, from, of, in, on
wondering: >
  (tell|show|remind) (me|us), let me know, do you [happen_to] (know|remember|recall), [have_you|do_you_have|got] any idea, i wonder,
  i (am|was) wondering, i (want|need|would_like) to know, find out, check, see, go (check|see), go and (check|see), say, work out,
  any clue, i forgot, i cannot remember, i do not (know|remember), no idea, [please] confirm
having: >
  (are|is) there, there (are|is), do (i|we|you) (have|own|see|count), (have|has) (i|we|you) (got|seen|found|counted),
  (can|could) you (see|find|count), did you (see|find|count), (i|we) (have|own), do you know (of|about), exist, are here,
  (you_have|we_have|i_have) (seen|got|found), do (i|we) keep
existing: >
  (is|are|was|were) there, do (i|we|you) (have|own|keep|see), have (i|we|you) got, have we, (did|have) (i|we) (leave|left|put|forget),
  (have_you|has_anyone) (seen|found|spotted|noticed|come_across), (did|can) you (see|spot), did (someone|anyone|somebody) (leave|put),
  does (the|this|my|our) (home|house|flat|apartment|place) have, (has|have) (someone|anyone|somebody) (left|put), would there be,
  do (i|we) happen to (have|own), has (the|this|my|our) (home|house|flat|apartment|place) got
since: >
  since (yesterday|last_time|i_left|then|this_morning|last_week|you_last_looked|the_last_time), lately, recently, overnight, here
colors: black, white, gray, grey, red, orange, yellow, green, blue, purple, pink, brown, beige
except: apart from, besides, other than, except [for], aside from, not counting
leading: take, lead, bring, guide, walk, drive, escort

# Of talk/gist.py: the words that say what is asked of the things in a sentence, and those that change nothing.
cue count: how many, number of, count, count up, total, tally, headcount, quantity
cue rooms: rooms
cue room: (which|what) room, (which|what) part
cue color: color, shade, hue
cue tall: how tall, height, how high
cue wide: how wide, width
cue long: how long, length
cue deep: how deep, depth
cue big: how big, how large, size, dimensions, measurements, measure
cue distance: how far, distance, how close, apart
cue question: what, which, how, where, tell me, remind me, need to know, want to know
cue list: >
  cluttering, covering, list, everything, contents, stuff, rundown, inventory, overview, summary, describe, name, names, all, run through, go through,
  reel off, read out, point out, enumerate
cue go: >
  ($drive), pop, nip, scoot, run over, run along, move, trundle, wander, hop, hurry, dash, get yourself, take yourself, make your way, heading,
  lead, lead the way, show me the way, meet, join, wait, stand, park, position yourself, off you go, off to, need you, want you, over to,
  waiting, going, coming, moving, driving, standing, popping, parking, meeting, stand by, visit, report, return, step, into, towards, toward, stop, stay
cue yes or no: >
  is, are, was, were, do, does, did, has, have, could, might, would, am i right, any chance, i think, i take it, true or false, if,
  surely, there is, there are, got
cue where: >
  where, whereabouts, location, lost, misplaced, mislaid, hidden, hid, hiding, find, track down, locate, looking for, look for, search,
  searching, hunt, hunting, seen, spot, spotted, missing, vanished, disappeared, got to, gone, ended up, point me, sign of, cannot see,
  need, after, left
cue beyond: who, whose, why, when, how much, buy, order, cook, play, called, should, safe, enough
family: kid, child, baby, dog, cat, person, wife, husband, son, daughter
chatter: >  # single words
  a, an, the, any, some, all, of, to, for, in, at, on, and, so, as, that, this, these, those, it, there, here, i, me, my, we, us, our, you, your,
  yourself, is, are, am, was, were, be, been, do, does, did, have, has, had, got, can, could, would, will, might, may, like, want, need,
  tell, give, say, show, let, lets, know, think, reckon, mind, kind, enough, good, please, thanks, just, quick, quickly, again, right, now,
  ok, okay, over, up, off, out, back, round, around, about, altogether, told, together, overall, exactly, really, currently, moment, anywhere,
  somewhere, someone, anyone, somebody, anybody, anything, something, lying, sitting, standing, hanging, resting, lies, sits, stands, living,
  kept, keep, keeps, stored, put, left, own, owned, see, seen, saw, found, find, spotted, noticed, mapped, map, remember, recall, happen,
  home, house, flat, apartment, place, whole, entire, ones, one, then, else, first, sure, check, way, straight, minute, second, sec, for,
  than, or, if, whether, true, correct, chance, idea, clue, go, come, get, with, from, help, need, wondering, curious, piece, pieces, many, yet, today
