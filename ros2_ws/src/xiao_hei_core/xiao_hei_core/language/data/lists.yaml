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
