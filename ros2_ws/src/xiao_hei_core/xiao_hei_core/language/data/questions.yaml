# The sentences of a conversation, written as in words.yaml. Of a section's rows, the first that fits holds.
# THING, OTHER and THIRD are descriptions, and KIND one of a known noun. SAID is what can be said of a thing ("on the
# bed", "red"), and USE what it is for ("sit down"). ROOM is a room or a taught place, COUNT a number, and MORE one of the
# comparisons. NAME is a few words, LABEL a kind and NOUN a known one, OWNED such as "my mug", ROOMNAME such as "guest room", and NEWWORD a word
# that names no known thing. Any other is anything.
# A row's value is the kind of request, and perhaps a word that goes with it.

spelt: {whats: what is, wats: what is, wat: what, wht: what, wheres: where is, wher: where, whr: where, whers: where is,
        wherere: where are, whered: where did, hows: how is, hw: how, whos: who is, thats: that is, theres: there is,
        isnt: is not, arent: are not, dont: do not, doesnt: does not, didnt: did not, havent: have not, hasnt: has not,
        cant: cannot, couldnt: could not, im: i am, ive: i have, id: i would, weve: we have, youve: you have,
        youre: you are, theyre: they are, u: you, r: are, ur: your, teh: the, da: the, colour: color, colours: color,
        colors: color, coloured: colored, whereabouts: where, wich: which, whch: which, manny: many, mny: many, ther: there,
        colur: color, colr: color, coler: color, collor: color, meny: many, wanna: want to, gonna: going to, gimme: give me, lemme: let me, ya: you, whatre: what are,
        whatve: what have, howre: how are, wasnt: was not, shant: shall not, ill: i will, itll: it will, n: and, nite: night, lite: light, plz: please, pls: please, rn: now, fone: phone}

rewrites:  # applied again and again, before the questions are tried
  ($wondering) (if|whether) REST: "if {REST}"
  ($wondering) where REST: "where {REST}"
  ($wondering) what REST: "what {REST}"
  ($wondering) which REST: "which {REST}"
  ($wondering) how REST: "how {REST}"
  ($wondering) when REST: "when {REST}"
  (and|but) (where|where_on_earth) REST: "where {REST}"
  (and|but) how many REST: "how many {REST}"
  (and|but) what color REST: "what color {REST}"
  (and|but) (what_is|what_are) REST: "what is {REST}"
  (and|but) which REST: "which {REST}"
  (and|but) how REST: "how {REST}"
  (and|but) (is|are) REST: "is {REST}"
  (tell|give) (me|us) (the|about) REST: "what is the {REST}"
  (if|whether) there ($be) REST: "is there {REST}"
  if ($we) (have|own|have_got) REST: "is there {REST}"
  if (i|we) left REST: "is there {REST}"
  if (the|my|our) SUBJECT (is|are) REST: "is the {SUBJECT} {REST}"
  (go|come|head|drive) 2 REST: "go to {REST}"
  how many SUBJECT [are|stand|sit] round the REST: "how many {SUBJECT} around the {REST}"
  (let_us|lets|we|i|we_will|i_will|i_want_to|i_would_like_to) (call|name|rename) REST: "call {REST}"
  (refer_to|think_of) SUBJECT as REST: "call {SUBJECT} as {REST}"
  (that|this|it) is not (a|an) KIND on PLACE (it_is|its|that_is|but) REST: "the {KIND} on {PLACE} is {REST}"
  (that|this|it) is not (a|an) KIND in PLACE (it_is|its|that_is|but) REST: "the {KIND} in {PLACE} is {REST}"
  what you (call|called|think_is|take_for|took_for) (a|an|the) REST: "the {REST}"
  ($except) SUBJECT what REST: "what {REST} besides {SUBJECT}"
  were (is|are) REST: "where is {REST}"
  how many SUBJECT (are|is|do_we_have|have_we_got|does_that) (left|remaining|leave|make): "how many {SUBJECT}"
  (is|are) there such a thing as REST: "is there {REST}"
  (of|between|out_of) THING and OTHER which [one] is [the] MORE: "which is {MORE} {THING} or {OTHER}"
  goto REST: "go to {REST}"
  (to|off_to|over_to|back_to|get_yourself_to|take_yourself_to|get_yourself_over_to|get_yourself_into) the REST: "go to the {REST}"
  how many (pieces|items|bits) of REST: "how many {REST}"
  (what|which) (piece|bit|item) of furniture REST: "what {REST}"
  (run|walk|talk|take) (me|us) through what REST: "what {REST}"
  which way (is|are|to) REST: "where is {REST}"
  (is|are|was|were) not REST: "is {REST}"
  (do|did) not (i|we) (have|leave) REST: "is there {REST}"
  where (on_earth|the_heck|the_hell|exactly|about|in_the_house|in_the_world) REST: "where {REST}"
  where (can|could|do|should|shall|may) (i|we|one|someone|guests) find REST: "where is {REST}"
  where (would|will|might) (i|we) find REST: "where is {REST}"
  (is|are) there (anywhere|any_place) REST: "is there somewhere {REST}"
  (is|are) (anyone|someone|anybody|somebody) REST: "is there a person {REST}"
  (is|are) (any|a|an|some|any_of_the|one_of_the) REST: "is there any {REST}"
  (i|we) (need|want|would_like) (something|anything) (to|i_can) REST: "find something to {REST}"
  (i|we) (need|want|would_like) (somewhere|a_place) (to|i_can) REST: "find somewhere to {REST}"
  i am (hungry|starving): where is something to eat
  i am thirsty: where is something to drink from
  ($leading) (me|us) [over|back] (to|into) REST: "go to {REST}"
  ($leading|go|drive|head|walk|move|get|come) [me|us] [over|back] there: "go to there"
  show (me|us) the way to REST: "go to {REST}"
  (let_us|lets) go to REST: "go to {REST}"
  (meet_me|wait_for_me|go_wait|go_stand|go_park|go_and_wait|park_yourself) (in|at|by|near|next_to|beside) REST: "go to {REST}"
  (go|come|drive|head|move|get|step) [back|over] (in|inside|in_to) (the|my) REST: "go to the {REST}"
  (enter|go_check|go_and_check|go_look_at|go_see|check_out) (the|my) REST: "go to the {REST}"
  how many SUBJECT ($having) [in_total|got|here|there]: "how many {SUBJECT}"
  how many SUBJECT ($having|is|are) in REST: "how many {SUBJECT} in {REST}"
  how many SUBJECT ($having|is|are) on REST: "how many {SUBJECT} on {REST}"
  how many SUBJECT does (the|my|our) REST (have|contain) in it: "how many {SUBJECT} in the {REST}"
  how many SUBJECT (does|do) (the|this|my|our) [whole] (home|house|flat|apartment|place) (have|contain): "how many {SUBJECT}"

questions:
  # Stopping, and manners
  (stop|halt|freeze|wait|cancel|abort|pause|whoa|enough) [it|that|there|right_there|moving|driving|everything|stop|stop_stop]: stop
  (hold_on|hold_it|stay|stay_there|stay_here|stay_put|stand_still|stay_where_you_are|do_not_move|emergency_stop): stop
  (never_mind|nevermind|forget_it|forget_about_it|that_is_enough|leave_it): stop
  (come|go|return|head|drive|get) (back|home|here|back_here|over_here|back_home|to_me|back_to_me): come_back
  (return|come) [back] [to_the_start|to_where_you_started|to_start]: come_back
  (go|head|drive) [back] to (the_start|where_you_started|your_start|your_starting_point): come_back
  (help|help_me|what_can_you_do|what_do_you_do|what_else_can_you_do|what_are_you_able_to_do|how_can_you_help) [me|with]: fact help
  (what_can_i_ask|what_can_i_say|what_can_i_tell|what_are_your_abilities|what_are_your_skills|how_do_i_use) [you]: fact help
  (who_are_you|what_are_you|what_is_your_name): fact name
  (thanks|thank_you|thx|cheers|great|good|nice|cool|perfect|ok|okay|good_job|well_done|no) [a_lot|very_much|so_much|thanks]: noted thanks
  (hi|hello|hey|good_morning|good_afternoon|good_evening|how_are_you) [there|robot|xiao_hei]: noted hello
  (bye|goodbye|good_night|see_you): noted bye
  what (time|day|date|year) is it: cannot beyond
  what is on [the] (tv|television|telly|radio|menu): cannot boxes

  # Teaching
  (forget|undo|scratch) (that|this|what_i_said|the_last_thing): teach_undo
  (undo|i_was_wrong): teach_undo
  forget [about] [the_name] ROOM: teach_forget_room
  forget [about] [the_name] THING: teach_forget
  THING (is_not_there|does_not_exist|is_not_real|is_gone|is_no_longer_there) [any_more|anymore]: teach_forget
  (call|name|remember|save|mark) (this|this_here) (place|spot|location|position|corner) [as] NAME: teach_place
  (call|name|remember|save|mark) here [as] NAME: teach_place
  (this_place|this_spot|here) is [called] NAME: teach_place
  (call|name|rename) this room [as|to] NAME: teach_room here
  (this_room|the_room_you_are_in) is [called] NAME: teach_room here
  (call|name|rename) ROOM (as|to) NAME: teach_room
  (call|name|rename) ROOM NAME: teach_room
  (this_is|you_are_in|we_are_in|this_here_is) [the|my|our] ROOMNAME: teach_room here
  (this_is|you_are_in|we_are_in) the NEWWORD: teach_room here
  ROOM is (called|now|now_called|named|our|my|the) NAME: teach_room
  "[no|remember|remember_that] THING is not (a|an) REST (it_is|its|that_is|but|this_is) (a|an) LABEL": teach_label
  "[no|remember|remember_that] THING is (a|an) LABEL [and] not (a|an) REST": teach_label
  "[no|remember|remember_that] KIND is [in_fact] (a|an) LABEL": teach_label
  "[no|remember|remember_that] KIND is [in_fact] [some] NOUN": teach_label
  "[no|remember|remember_that] KIND is not [a|an] REST (it_is|its|but) LABEL": teach_label
  (relabel|label) THING [as] (a|an) LABEL: teach_label
  (call|name|rename|remember) THING (as|to) NAME: teach_name
  (call|name|rename) KIND NAME: teach_name
  "[remember|remember_that] THING is (called|named) NAME": teach_name
  "[remember|remember_that] KIND (is|are) OWNED": teach_name
  "[remember|remember_that] OWNED (is|are) (the|that|this) KIND": teach_name
  (this|that|it) is OWNED: teach_name

  # Rooms
  (what|which) rooms [$having|are_here|do_you_know|do_you_know_of|does_it_have|exist|are_they]: rooms
  (what|which) rooms does (the|this|my|our) (home|house|flat|apartment|place) have: rooms
  (list|name|show_me|what_is|what_are) [all] [the|our|my] rooms: rooms
  (how_many|number_of|count_the|count|what_is_the_number_of) rooms: room_count
  (how_many|number_of|count_the) ROOM [does_it_have]: room_count
  ($existing) ROOM: room_exists
  where (is|are) ROOM: room_where
  how (big|large) is ROOM: room_size
  what is the (size|area) of ROOM: room_size
  (which|what) (is_the|room_is_the|room_is) (biggest|largest) [room|one]: room_size most
  (which|what) (is_the|room_is_the|room_is) smallest [room|one]: room_size least
  (which|what) room (has|contains|holds) [the] most THING [in_it]: room_most most
  (in_which|which|what) room are [there] [the] most THING [in]: room_most most
  where (are|is) [the] most [of] THING: room_most most
  (which|what) room (has|contains|holds) [the] (fewest|least) THING [in_it]: room_most least
  (which|what) (room|rooms) (has|have|does_not_have|do_not_have) no THING: room_most none
  (which|what) (room|rooms) (does_not_have|do_not_have) THING: room_most none
  (which|what) (room|rooms) (has|have|contains|contain) THING [in_it|in_them]: room_most
  (where_are_you|where_are_we|where_am_i|what_room_is_this|which_room_is_this): here
  (which|what) room (are_you|are_we|am_i) in: here
  "[in] (which|what) (room|rooms) ($be|can_i_find|will_i_find|do_we_keep|did_i_leave|did_you_see) THING [$lies] [in]": room_of
  "[in] (which|what) (room|rooms) THING (is|are) [in]": room_of
  (which|what) room [for] THING: room_of

  # What has changed
  (what|anything|has_anything|did_anything|is_anything) [has|is] (changed|change|different) [$since]: changes
  (any_changes|what_are_the_changes|what_is_different): changes
  (what|anything|has_anything|did_anything) [has|was|has_been|got] (moved|move|been_moved) [$since]: changes moved
  (what|anything|is_anything|is_there_anything) [is] new [$since]: changes new
  (what|anything|is_anything|has_anything) [is|has|has_gone] (missing|gone|disappeared|gone_missing) [$since]: changes gone
  (has|have|did|was|were) [anyone|someone|somebody] THING [been] (moved|move) [$since]: has_moved
  (has|did) (anyone|someone|somebody) (moved|move) THING: has_moved
  when (did|have) you [last] (see|seen|spot) THING [last]: seen_when
  when was the last time [that] you saw THING: seen_when
  when (was|were) THING last seen: seen_when

  # Colour, size and distance
  (what|which) color ($be) THING: color
  (what|which) color THING (is|are): color
  (what|which) color (does|do) THING have: color
  "[what_is|what_are] [the] color of THING": color
  (what|which) color THING: color
  "[what_is] KIND color": color
  KIND is what color: color
  ($be) THING ($colors) or ($colors): color
  how tall ($be) THING: measure tall
  how high [up] ($be) THING [up]: measure high
  how long ($be) KIND: measure long
  how wide ($be) THING: measure wide
  how (deep|thick) ($be) THING: measure deep
  (how_big|how_large|how_small|what_size) ($be) THING: measure big
  how tall THING [is|are]: measure tall
  how long KIND (is|are): measure long
  how wide THING (is|are): measure wide
  (how_big|how_large|what_size) THING (is|are): measure big
  "[what_is] [the] height of THING": measure tall
  "[what_is] [the] length of THING": measure long
  "[what_is] [the] width of THING": measure wide
  "[what_is] [the] depth of THING": measure deep
  "[what_is|what_are] [the] (size|dimensions|measurements) of THING": measure big
  "[what_is] KIND height": measure tall
  how (far|close|near|many_metres|many_meters) [away] ($be) THING (from|to|away_from) (you|me|here|us): distance
  how (far|close|near|many_metres|many_meters) [away] ($be|is_it_from|from) THING (from|to|away_from) OTHER: distance
  how (far|close) THING (is|are) (from|to) OTHER: distance
  how far apart are THING and OTHER: distance
  how far are THING and OTHER apart: distance
  "[what_is|how_big_is] [the] (distance|gap) (between|from) THING (and|to) OTHER": distance
  (how_far|how_far_away|how_close) ($be|is_it_to|are_you_from|to|am_i_from) THING [away]: distance
  "[what_is] [the] distance to THING": distance

  # Comparisons
  ($be) THING (closer|nearer) to OTHER than (to|it_is_to) THIRD: compare_of far less
  ($be) THING (closer|nearer) [to] THIRD than OTHER [is]: compare far less
  ($be) THING (farther|further) [away] from OTHER than (from|it_is_from) THIRD: compare_of far
  ($be) THING (farther|further) [away] from THIRD than OTHER [is]: compare far
  ($be) THING (closer|nearer) to OTHER or [to] THIRD: choose_of far less
  (which|what) [one] is (closer|nearer|closest|nearest) [to] THIRD THING or OTHER: choose far less
  (which|what) [one] is (farther|further|farthest|furthest) [away] from THIRD THING or OTHER: choose far
  ($be) THING or OTHER (closer|nearer) to THIRD: choose far less
  (which|what) [one] is [the] MORE THING or OTHER: choose
  (which|what) [one] is [the] MORE of THING and OTHER: choose
  ($be) THING or OTHER [the] MORE: choose
  ($be) THING MORE than OTHER: compare
  ($be) THING and OTHER [both] in the same room: same room
  ($be) THING in the same room as OTHER: same room
  ($be) THING and OTHER [both] the same color: same color
  ($be) THING the same color as OTHER: same color
  ($existing) more THING than OTHER: outnumber more
  ($existing) more THING than SAID: outnumber more
  ($existing) (fewer|less) THING than OTHER: outnumber fewer

  # Yes or no
  (have_you|has_anyone|has_anybody) ($seen) (my|the|our) THING: where
  (did_you_see|do_you_see|seen) (my|the|our) THING: where
  ($existing) (more_than|over) COUNT THING: amount more
  ($existing) at least COUNT THING: amount least
  ($existing) COUNT or more THING: amount least
  ($existing) (fewer_than|less_than|under) COUNT THING: amount fewer
  ($existing) (at_most|no_more_than) COUNT THING: amount most
  ($existing) [exactly|only] COUNT THING: amount exactly
  ($existing) [any] THING [$lies|around|here|available|lying_around]: exists
  ($existing) THING ($lies) SAID: exists
  (does|do) ROOM (have|contain) THING [in_it]: exists room
  has ROOM got THING [in_it]: exists room
  (does|do) OTHER (have|hold) THING on (it|them|top): exists on
  (does|do) OTHER (have|contain|hold) THING [in_it]: exists belonging_to
  (is|are|was) (anything|something|any_thing) SAID: exists
  (any|got_any|got_a) THING: exists
  (anything|something) SAID: exists
  ($be) THING (on|in) OTHER or [on|in] THIRD: where only
  ($be) THING in ROOM or [in] REST: where only
  ($be) (all|both|every|each) [of] THING SAID: holds all
  ($be) THING (all|both) SAID: holds all
  ($be) THING SAID: holds
  ($be) THING the SAID one: holds
  (does|do) THING (stand|sit|lie|hang|look) SAID: holds
  ($be) THING (a|an) KIND: holds

  # Where
  where (does|do|should) [the|my|this] USE (go|belong): where
  ($existing) (somewhere|anywhere|a_place|something|anything) (to|i_can|we_can|for) USE: exists
  where ($be) THING [$lies|at|gone|hiding|now]: where
  where THING (is|are|went|might_be|could_be) [$lies]: where
  where (did|do|have|had) ($we|they|he|she|someone) [last|usually] (leave|left|put|keep|kept|see|seen|store|find|drop) THING [last]: where
  where ($we) (left|put|keep|saw) THING: where
  where (did|has|have|does|do|could|might|can) THING (go|gone|got_to|get_to|end_up|be|live|stand|sit|be_found): where
  where (can|could|do|should|shall|may|might) (i|we|one|someone|guests|people) USE: where
  where to USE: where
  (find|find_me|show_me) (something|somewhere|a_place|anything) to USE: find
  (find|find_me|show_me) (something|somewhere|a_place|anything) to REST: cannot use
  what (can|could|should|do) (i|we) [use_to] USE: where
  (i|we) (need|want|would_like|have) to USE: where
  (find|find_me|show_me|locate|look_for) (a|an|any) THING: find any
  where KIND: where
  "[i|we] (cannot|can_not|could_not) (find|see|locate) THING": where
  (i|we) [have|think_i|seem_to_have] (lost_track_of|lost|misplaced) THING: where
  (i_am|we_are) (looking|searching|hunting) for THING: where
  (i|we) do not (know|remember) where THING (is|are): where
  KIND (is|are|has_gone) (missing|lost|where): where
  (help_me_find|help_me_locate|help_me_look_for|what_is_the_location_of|location_of|the_location_of) THING: where
  KIND location: where

  # What and which
  what ($be) THING [$lies] on [top_of]: support on
  what ($be) THING [$lies] (in|inside): support in
  what ($be) THING [$lies] (under|below|beneath|underneath): support under
  what ($be) THING [$lies] (above|over): support above
  what ($be) THING [$lies] (next_to|near|beside|by|close_to): support near
  what (does|do) THING (stand|sit|lie|rest) on: support on
  on what ($be|does) THING [$lies|stand|sit]: support on
  what is [in] ROOM: list room
  what (do|can) you see [around_you|here]: everything here
  what is (here|around_you|around|near_you): everything here
  what [$things] ($having|do_you_know_about|have_you_mapped): everything
  (list|show_me|describe) (everything|all_objects|all_things|all_the_things|all_the_objects): everything
  (describe|what_is_the|what_does_the) ROOM [have|contain|like|have_in_it]: list room
  what does ROOM (have|contain) [in_it]: list room
  what (does|do) OTHER (have|hold) [on_it|on_top]: list on
  what [else] ($be) SAID ($except) OTHER: list except
  what else ($be) SAID: list else
  (are_there|is_there|do_we_have) (any_other|another|other|any_more|more) THING: exists else
  what [else] ($be|$having|did_i_leave|have_i_left|did_we_put|has_been_left|is_been_left|lies|stands|hangs|sits) [there|all] SAID: list
  (what|which) [other] ($things) [$be|$having] [there] SAID: list
  (what|which) (kind|kinds|sort|sorts|type|types) of KIND ($having): list
  (what|which) (kind|kinds|sort|sorts|type|types) of KIND ($be|$having) SAID: list
  (what|which) THING ($having): list
  (what|which) [of|one_of] THING ($be|$having) [there|the] SAID [one]: list which
  (what|which) [of|one_of] THING SAID: list which
  which [one|ones] ($be) [the] SAID [one]: list among
  (list|name|enumerate|list_out) [me] THING: list
  (show_me|show|find|find_me|give_me_a_list_of|what_are|what_is) (all|every|each|all_of) THING: list
  (what|which) [one] ($be) KIND: where which
  (how_many|count|number_of) [of] THING: count
  how many THING (does|do) ROOM (have|contain): count room

follow_ups:  # tried first, once something has been asked
  "[and] [what_about|how_about|where_is|show_me|find] (the_other|another|the_next|a_different|any_other) [one]": other
  "[and] [what_about|how_about|where_are|show_me|are_there] (the_others|the_other_ones|the_rest|any_others|any_more|others)": other all
  "[and] [what_about|how_about|where_is|show_me|find] (the_other|another) THING": other
  (no|not_that_one|no_not_that_one) [i_mean|i_meant] [the_other|the_other_one]: other
  "[and] [the] first [one]": pick 0
  "[and] [the] second [one]": pick 1
  "[and] [the] third [one]": pick 2
  "[and] [the] fourth [one]": pick 3
  "[and] [the] last [one]": pick -1
  (yes|yeah|yep|sure|that_one|that_will_do|that_is_it): accept
  "[and] how many [are_there|is_that]": count
  "[and] where [is_that|exactly]": where
  "[and] [in] (which|what) room": room_of
  (which|which_ones|which_one|what_are_they|list_them|name_them): list
  (and|what_about|how_about|and_what_about|and_how_about) ROOM: room
  "[and|no|i_mean|i_meant|no_i_mean|no_i_meant] [what_about|how_about] THING": thing
  "[and|no|i_mean|i_meant] [what_about|how_about] SAID": said
  "[and] (how_many|how_many_are|how_many_of_them_are|how_many_of_those_are) SAID": said count
  ROOM [one]: room

uses:  # a kind, and the words that say what it is for. The first that has one of them holds
  washing machine: (wash|do) [my|the|some|these] (clothes|laundry|shirts|washing)
  laundry basket: laundry, dirty (clothes|socks|towels|washing)
  trash can: throw, toss, chuck, bin, dispose, get rid, rubbish, trash, garbage, waste, litter, wrapper, peel
  bathtub or shower: bath, bathe, shower, soak, wash (myself|my_hair)
  sink: wash, rinse, washing up, do the dishes, brush my teeth, (get|fill) [*] [*] water
  toilet: pee, wee, relieve, toilet, loo
  kettle: boil, make [some|a_cup_of] tea
  microwave or stove: heat, reheat, warm
  stove or oven: cook, fry, bake, roast, grill
  refrigerator: cold, cool, chill, chilled, fresh, milk, leftovers
  mirror: my (hair|face|reflection|makeup|outfit), myself, how i look
  clock: the time, what time
  tv: watch
  bed: sleep, nap, lie down, rest
  seat: sit, seat, put my feet up
  dining table: (eat|have) [my|some] (breakfast|lunch|dinner|supper|a_meal), dine
  desk: work, study, write, homework
  wardrobe: hang, (my|the) (clothes|coat|jacket|shirts)
  towel: dry
  vase: flowers
  bookshelf: books, a book
  speaker: listen, hear
  remote: channel, channels, volume

comparisons: {bigger: big, larger: big, biggest: big, largest: big, smaller: big less, smallest: big less, taller: tall,
              tallest: tall, shorter: tall less, shortest: tall less, longer: long, longest: long, wider: wide, widest: wide,
              narrower: wide less, higher: high, highest: high, higher up: high, lower: high less, lowest: high less,
              closer: far less, nearer: far less, closest: far less, nearest: far less, farther: far, further: far,
              farther away: far, further away: far}

replies:
  shunning: I can't promise to keep out of the {word} during a chore, so I am staying here. A keep-out zone would hold.
  help: >-
    I can tell you where things are, what is on or in something, how many there are, and their colours and sizes. I can go to
    a thing or a room, and with an arm fetch things and tidy up. You can teach me names: "this is the nursery".
  name: I am Xiao Hei, a home robot.
  thanks: All right.
  hello: Hello. Ask me where something is.
  bye: Goodbye.
  boxes: I can't tell that. I know what things are, where they are, and their sizes and colours, but not their state or make.
  beyond: I can't help with that. I can find and count things in this home, go to them, and move small ones.
  use: I don't know what would serve for that. Ask me for a thing by its name.
  unread: I didn't understand that. Try plain English, such as "Where is the sofa?".
  words: I didn't understand "{word}". Can you put it another way?
  pronoun: What do you mean by "{word}"?
  no other: I haven't seen another {word}.
  nothing to forget: What should I forget?
