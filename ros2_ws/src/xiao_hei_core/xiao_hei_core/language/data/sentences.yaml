# The sentences of chores, written as in words.yaml. THING and PLACE stand for noun phrases. The first row that fits a
# clause holds. Its value is the meaning, then perhaps a preposition and a place that the words leave unsaid.
# A row's first part is its verb, which a list shares: "pick up the cup and the plate".

orders:
  # Remarks, which only say what "it" means
  (there_is|theres) (a|an) THING: remark
  there_are [some] THING: remark
  (i|we|someone|somebody) (left|dropped) THING [open]: remark
  THING (is|are|looks) [so|such|really|still] (a_mess|messy|untidy|cluttered|open): remark
  (im|i_am) (cold|hungry|thirsty|tired|bored|done|finished): remark

  ($wait|stand|remain|rest) [up] [there]: wait
  ($wait|stand|remain|rest) [right|over] (here|home): wait at the start
  ($waitat) PLACE: wait
  ($seek|look_at|take_a_look_at|have_a_look_at|spot|seek) [me] THING: find
  ($drive|visit|approach|enter|reach) [$along] [$along] [$towards] PLACE: go
  (move|return|get) [back|over] (to|into|toward|towards|near|next_to) PLACE: go
  (move|return|get) [back|over] (back|here|home): go to the start
  return: go to the start
  (take|get|lead|guide) (me|us) to PLACE: go
  (take|get|lead|guide) (me|us) there: go to there

  open [up] PLACE: open
  (close|shut) [up] PLACE: close
  ($ensure|get) PLACE [is] (closed|shut): close

  ($put|$take|$hold|$fetch|$tidy|pack) [$along] THING [$along] [$along] ($into) PLACE: put
  ($put|$tidy|pick_up|clean_up) ($everything) [back] [$away]: tidy in the home
  ($put|pick) (away_everything|everything_up): tidy in the home
  ($take|$tidy|remove|move) ($everything) ($from) PLACE: tidy
  ($tidy|clean|clean_up|do) ($home) [up]: tidy in the home
  ($tidy|clean|clean_up): tidy in the home
  ($tidy|clean|clean_up) [in|around] [the|this|my] (room|here) [up]: tidy in this room
  ($tidy|pack) THING away: put in its place
  ($tidy|pack) away THING: put in its place
  pack_up THING: put in its place
  ($tidy) PLACE of THING: unclear
  ($tidy|clean_up) [off|out|in|around] PLACE [up|off]: tidy
  clean PLACE up: tidy
  clean [in|around] PLACE: clean
  give PLACE a [quick|good] (tidy|tidy_up|clean_up|cleanup): tidy
  ($ensure|get|$want) PLACE [is] (tidy|tidied|tidied_up|clear|cleared|cleaned_up): tidy
  PLACE (needs|could_use) (tidying|clearing|a_tidy|to_be_tidied|to_be_cleared|cleaning_up) [up]: tidy

  ($put|$take|$hold|$fetch) away THING: put in its place
  ($ensure|get|$want) THING [is|are|get] put away: put in its place
  ($put|$take|$hold|$fetch|$want) THING [back|away] ($away): put in its place
  ($put|$take|$hold|$fetch) THING [back|over] here: put at the start
  ($put|$take|$hold|$fetch) THING [back|over] (in_there|in|inside): put in there
  ($put|$take|$hold|$fetch) THING [back|over|on] there: put to there
  ($put) THING [back] down: put on the floor
  ($put) [$along] THING [$along] [$along] ($in) PLACE: put
  ($take|$hold|$fetch) THING (away|back|down) ($in) PLACE: put
  ($put) [$along] THING [$along] ($beside) PLACE: beside
  ($put) down THING: put on the floor
  ($put|take|carry) (it|them) back: unclear
  ($put|take|carry) THING back: put in its place
  ($put|take|carry) back THING: put in its place
  refrigerate THING: put in the refrigerator
  ($ensure) THING (is|are|goes|go|ends_up|end_up) [back] ($in|$into) PLACE: put
  ($want) THING (put|moved|taken|brought|placed|back) ($in|$into) PLACE: put
  ($want) THING ($in|$into) PLACE: unclear  # it may be there now, or be wanted there
  (give|hand|pass) THING [over] to (me|us): fetch

  leave THING (alone|be|open): unclear
  set (a|an) THING: cannot
  (drop|drop_off|leave|set) THING [off]: drop
  ($put) THING: put
  ($fetch|bring|get|$want|pass|hand_over) [back|out] THING [back|out|over|up]: fetch
  ($gather) THING [up]: gather
  ($hold|$take) [up|out] THING [up|out]: hold

  ($cannot) THING: cannot
  (water|vacuum|mop|dust|iron|light|brush|stack|switch|plug|turn|make|do) (the|my|our|all|a|some) THING: cannot
  THING ($belongs) [back] ($in|$into) PLACE: put
  THING [$belongs|need_putting|needs_putting] away: put in its place

checks:
  ($hand) [is] (empty|free): free
  ($robot) [has] (reached|visited|been_to|been_in|been_at|arrived_at|arrived_in) PLACE: go
  ($robot) [is|stands|waits] [waiting|standing] (at|in|by|near|beside|next_to|in_front_of) PLACE: wait
  ($robot) (has_seen|has_found|sees|saw|found) THING: find
  ($robot) (holds|is_holding|holding) THING: hold
  ($robot) has (fetched|brought) THING: fetch
  THING is held: hold
  THING [is] in ($hand): hold
  THING [has_been|have_been|is|are|was] (seen|found|visible): find
  PLACE [is] open: open
  PLACE [is] (closed|shut): close
  PLACE [is|are] (tidy|clear|cleared): tidy
  THING (is|are) put away: put in its place
  THING (is|are|lies|lie) ($in) PLACE: put
  THING ($in) PLACE: put

sources:  # within a THING, where it is now
  THING [up|down|out] (out_of|from_inside|from_inside_of|from_in) PLACE: in
  THING [up|down] (off|off_of|from_on|from_off) PLACE: on
  THING [up|down|out|back] from PLACE: from

# What the robot writes.
aims:  # the prompt and the success check; the rows above must read both back
  go: ["go to {place}", "the robot has reached {place}"]
  wait: ["wait at {place}", "the robot is at {place}"]
  find: ["find {thing}", "the robot has seen {thing}"]
  hold: ["pick up {thing}", "the robot holds {thing}"]
  fetch: ["fetch {thing}", "the robot has fetched {thing}"]
  put: ["put {thing} {preposition} {place}", "{thing} {be} {preposition} {place}"]
  open: ["open {place}", "{place} is open"]
  close: ["close {place}", "{place} is closed"]
  tidy: ["tidy {place}", "{place} is tidy"]
  clear: ["clear {place}", "{place} is clear"]
  free: ["empty the hand", "the hand is empty"]

refusals:  # by a row's meaning: the reason, and what to ask
  put: ["{verb} {thing!r} says what, but not where", "Where should {thing} go?"]
  beside: ["the arm cannot put anything {preposition} {place}", "What should {thing} go in or on?"]
  cannot: ["{clause!r} is beyond the robot", "Can you do that part yourself? The robot can {can}."]
  clean: ["the robot cannot wash or wipe: {clause!r}", "Should it be cleared, or put away?"]
  tidy: ["{place!r} is no room", "Which room should be tidied, or what should be put away?"]
  unclear: ["{clause!r} can be read in two ways", "What should be moved, and to where?"]
  unknown: ["{clause!r} is no instruction that the robot knows", "What do you mean by {clause!r}? The robot can {can}."]
