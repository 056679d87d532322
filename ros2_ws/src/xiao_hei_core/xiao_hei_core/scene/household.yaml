# What the detector looks for in any home, and what is known of each kind before it is seen. Metres.
#
#   long, short, tall   the usual range of the longer side, the shorter side and the height
#   place               floor: stands on the floor       surface: stands on furniture
#                       wall: hangs                      any: on the floor or on furniture
#   also                other forms that it takes, each with its own sizes and place
#   prompts             what the detector is asked for, where the label alone is not enough
#   holds               small things are put on it, so its top is worth a close look
#   roomy               other things lie in plain view within its box, and are no parts of it
#   contains            what is within its box is "in" it, not "on" it
#   hangs               from the ceiling, up to which it reaches though the camera seldom sees that far
#   set_in              the kinds into whose top it is sunk; a detection of that top stands for all down to the floor
#   tucks_under         the kinds that it is pushed under
#   glass               dark: it may give no depth       clear: what shows in or through it is not mapped
#   beside              kinds that it is often found right next to, or under
#   found_on            the furniture that it usually stands on, which a search tries first
#   family              the kinds of one family are much the same thing
#   mistaken_for        what detectors call it; in its room, such a thing of its size is taken for it
#   rare                most rooms have none, so it needs more evidence than its rivals
#   alive               the base slows near it, and stops for it
#   room                the one kind of room that it belongs in
#   marks               its votes for the name of the room that it stands in
sofa: {long: [1.3, 3.2], short: [0.7, 1.7], tall: [0.6, 1.1], place: floor, prompts: [sofa, couch], holds: true,
  roomy: true, room: living room, marks: {living room: 4}}
armchair: {long: [0.65, 1.15], short: [0.6, 1.05], tall: [0.65, 1.15], place: floor, holds: true, roomy: true,
  marks: {living room: 1}, family: chair}
chair: {long: [0.42, 0.65], short: [0.38, 0.58], tall: [0.72, 1.1], place: floor, tucks_under: [dining table, desk],
  beside: [dining table], family: chair}
office chair: {long: [0.55, 0.75], short: [0.5, 0.72], tall: [0.85, 1.3], place: floor,
  tucks_under: [dining table, desk], beside: [desk], marks: {office: 2}, family: chair}
stool: {long: [0.28, 0.52], short: [0.28, 0.48], tall: [0.35, 0.9], place: floor, prompts: [stool, bar stool],
  tucks_under: [dining table, desk], family: chair}
bench: {long: [0.9, 2.0], short: [0.3, 0.65], tall: [0.38, 0.9], place: floor, holds: true, roomy: true}
ottoman: {long: [0.35, 1.15], short: [0.35, 1.0], tall: [0.3, 0.52], place: floor, prompts: [ottoman, footstool]}
dining table: {long: [0.85, 2.4], short: [0.7, 1.3], tall: [0.7, 0.82], place: floor, holds: true, roomy: true,
  beside: [chair, plate, bowl], marks: {dining room: 2}, family: table, also: [{long: [0.9, 2.6], short: [0.45, 0.9],
  tall: [0.9, 1.15], place: floor}]}
coffee table: {long: [0.6, 1.4], short: [0.45, 1.0], tall: [0.28, 0.55], place: floor, holds: true, roomy: true,
  room: living room, marks: {living room: 2}, family: table}
side table: {long: [0.35, 0.8], short: [0.3, 0.6], tall: [0.42, 0.75], place: floor, prompts: [side table, end table],
  holds: true, roomy: true, beside: [sofa, armchair], family: table}
desk: {long: [0.9, 1.9], short: [0.5, 0.85], tall: [0.7, 0.85], place: floor, holds: true, roomy: true,
  beside: [office chair, monitor, keyboard, laptop], marks: {office: 2}, family: table}
nightstand: {long: [0.35, 0.65], short: [0.3, 0.52], tall: [0.38, 0.78], place: floor, holds: true, beside: [bed],
  room: bedroom, marks: {bedroom: 1}, mistaken_for: [side table]}
bed: {long: [1.9, 2.4], short: [0.9, 2.1], tall: [0.45, 1.35], place: floor, holds: true, roomy: true, room: bedroom,
  marks: {bedroom: 5}}
cabinet: {long: [0.42, 2.0], short: [0.3, 0.6], tall: [0.65, 2.2], place: floor, prompts: [cabinet, cupboard],
  holds: true, contains: true, family: cabinet, also: [{long: [0.35, 1.6], short: [0.15, 0.45], tall: [0.4, 1.1],
  place: wall}]}
kitchen cabinet: {long: [0.4, 2.0], short: [0.4, 0.7], tall: [0.8, 0.98], place: floor, holds: true, contains: true,
  beside: [stove, sink, microwave, toaster, coffee maker, kettle, dishwasher, kitchen cabinet], room: kitchen,
  marks: {kitchen: 1}, mistaken_for: [cabinet, dresser], family: cabinet, also: [{long: [0.4, 2.0], short: [0.28, 0.45],
  tall: [0.4, 1.15], place: wall}]}
bathroom vanity: {long: [0.5, 1.9], short: [0.4, 0.65], tall: [0.72, 0.95], place: floor, holds: true, contains: true,
  beside: [toilet, mirror], room: bathroom, family: cabinet}
dresser: {long: [0.6, 1.7], short: [0.38, 0.6], tall: [0.7, 1.3], place: floor, prompts: [dresser, chest of drawers],
  holds: true, contains: true, marks: {bedroom: 1}, family: cabinet}
wardrobe: {long: [0.8, 2.4], short: [0.48, 0.72], tall: [1.7, 2.4], place: floor, contains: true, room: bedroom,
  marks: {bedroom: 1}, mistaken_for: [cabinet], family: cabinet}
bookshelf: {long: [0.55, 3.0], short: [0.22, 0.45], tall: [0.9, 2.3], place: floor, prompts: [bookshelf, bookcase],
  holds: true, roomy: true, contains: true, family: shelf}
shelf: {long: [0.5, 2], short: [0.25, 0.5], tall: [0.4, 2.1], place: floor, prompts: [wall shelf], holds: true,
  roomy: true, family: shelf, also: [{long: [0.4, 2.0], short: [0.12, 0.45], tall: [0.03, 0.9], place: wall}]}
tv stand: {long: [0.9, 2.2], short: [0.35, 0.6], tall: [0.3, 0.68], place: floor, holds: true, contains: true,
  beside: [tv], room: living room, marks: {living room: 1}}
refrigerator: {long: [0.55, 1.0], short: [0.52, 0.82], tall: [1.3, 2.05], place: floor, contains: true, room: kitchen,
  marks: {kitchen: 3}, also: [{long: [0.45, 0.6], short: [0.42, 0.6], tall: [0.5, 0.9], place: floor}]}
stove: {long: [0.55, 1.0], short: [0.5, 0.72], tall: [0.82, 1.15], place: floor, prompts: [stove, oven], room: kitchen,
  marks: {kitchen: 3}}
range hood: {long: [0.55, 1.0], short: [0.35, 0.6], tall: [0.12, 0.9], place: wall, beside: [stove], room: kitchen}
sink: {long: [0.45, 1.4], short: [0.38, 0.68], tall: [0.78, 1.25], place: floor, prompts: [sink, washbasin],
  holds: true, set_in: [kitchen cabinet, bathroom vanity], marks: {bathroom: 1}, mistaken_for: [bathroom vanity]}
microwave: {long: [0.42, 0.65], short: [0.3, 0.48], tall: [0.24, 0.4], place: surface,
  prompts: [microwave oven, toaster oven], contains: true, room: kitchen, marks: {kitchen: 1},
  found_on: [kitchen cabinet], also: [{long: [0.55, 0.8], short: [0.3, 0.45], tall: [0.3, 0.48], place: wall}]}
dishwasher: {long: [0.55, 0.68], short: [0.45, 0.65], tall: [0.8, 0.92], place: floor, contains: true, room: kitchen,
  marks: {kitchen: 2}}
washing machine: {long: [0.56, 0.72], short: [0.5, 0.68], tall: [0.8, 1.05], place: floor, contains: true,
  marks: {bathroom: 1}}
toilet: {long: [0.55, 0.82], short: [0.35, 0.52], tall: [0.4, 0.95], place: floor, room: bathroom, marks: {bathroom: 4}}
bathtub: {long: [1.4, 2.0], short: [0.68, 1.0], tall: [0.45, 0.85], place: floor, roomy: true, contains: true,
  room: bathroom, marks: {bathroom: 4}}
shower: {long: [0.75, 1.6], short: [0.7, 1.2], tall: [1.7, 2.3], place: floor, prompts: [shower stall], roomy: true,
  contains: true, room: bathroom, marks: {bathroom: 3}}
toilet paper: {long: [0.1, 0.16], short: [0.09, 0.14], tall: [0.09, 0.14], place: any, beside: [toilet], room: bathroom}
soap dispenser: {long: [0.05, 0.14], short: [0.05, 0.12], tall: [0.12, 0.26], place: surface, beside: [sink],
  found_on: [sink, bathroom vanity]}
radiator: {long: [0.4, 2.0], short: [0.06, 0.25], tall: [0.4, 1.2], place: any}
fireplace: {long: [0.8, 2.0], short: [0.15, 0.7], tall: [0.8, 1.5], place: floor, rare: true}
tv: {long: [0.65, 1.6], short: [0.16, 0.3], tall: [0.45, 1.0], place: surface, prompts: [television], glass: dark,
  beside: [tv stand], marks: {living room: 1}, family: screen, found_on: [tv stand, dresser], also: [{long: [0.7, 1.7],
  short: [0.04, 0.12], tall: [0.42, 1.0], place: wall}]}
monitor: {long: [0.36, 0.7], short: [0.12, 0.25], tall: [0.32, 0.55], place: surface, prompts: [computer monitor],
  glass: dark, beside: [desk, keyboard], marks: {office: 1}, family: screen, found_on: [desk]}
laptop: {long: [0.28, 0.42], short: [0.22, 0.36], tall: [0.16, 0.3], place: surface,
  found_on: [desk, dining table, coffee table]}
keyboard: {long: [0.3, 0.5], short: [0.11, 0.22], tall: [0.015, 0.05], place: surface, prompts: [computer keyboard],
  marks: {office: 1}, found_on: [desk]}
printer: {long: [0.35, 0.6], short: [0.3, 0.55], tall: [0.15, 0.5], place: surface, rare: true, found_on: [desk]}
speaker: {long: [0.12, 0.42], short: [0.1, 0.35], tall: [0.18, 1.15], place: any, prompts: [loudspeaker],
  found_on: [tv stand, desk, bookshelf]}
phone: {long: [0.12, 0.26], short: [0.06, 0.22], tall: [0.01, 0.2], place: surface, prompts: [telephone, mobile phone],
  found_on: [desk, nightstand, coffee table]}
remote: {long: [0.14, 0.25], short: [0.04, 0.07], tall: [0.015, 0.035], place: surface, prompts: [remote control],
  found_on: [coffee table, tv stand, sofa]}
lamp: {long: [0.15, 0.48], short: [0.13, 0.42], tall: [0.28, 0.75], place: surface, prompts: [table lamp], family: lamp,
  found_on: [nightstand, side table, desk]}
floor lamp: {long: [0.25, 0.7], short: [0.25, 0.55], tall: [1.2, 1.95], place: floor, family: lamp}
ceiling light: {long: [0.15, 0.9], short: [0.15, 0.8], tall: [0.06, 0.9], place: wall, hangs: true,
  prompts: [pendant lamp, ceiling light]}
potted plant: {long: [0.15, 1.0], short: [0.15, 0.9], tall: [0.2, 1.8], place: any, prompts: [potted plant, houseplant]}
vase: {long: [0.08, 0.32], short: [0.08, 0.3], tall: [0.15, 0.6], place: surface,
  found_on: [dining table, coffee table, side table, dresser]}
picture: {long: [0.25, 1.4], short: [0.02, 0.05], tall: [0.25, 1.1], place: wall,
  prompts: [picture frame, painting, poster],
  also: [{long: [0.1, 0.3], short: [0.04, 0.14], tall: [0.12, 0.32], place: surface}]}
mirror: {long: [0.35, 1.9], short: [0.02, 0.08], tall: [0.45, 1.7], place: wall, glass: clear}
whiteboard: {long: [0.6, 3.0], short: [0.02, 0.06], tall: [0.5, 1.4], place: wall, rare: true}
clock: {long: [0.2, 0.5], short: [0.03, 0.08], tall: [0.2, 0.55], place: wall,
  also: [{long: [0.08, 0.3], short: [0.05, 0.14], tall: [0.07, 0.3], place: surface}]}
window: {long: [0.5, 2.5], short: [0.14, 0.4], tall: [0.45, 2.0], place: wall, glass: clear}
door: {long: [0.65, 1.1], short: [0.1, 0.3], tall: [1.85, 2.3], place: floor}
curtain: {long: [0.4, 4.0], short: [0.18, 0.35], tall: [1.4, 2.7], place: wall, family: curtain}
shower curtain: {long: [0.4, 1.9], short: [0.18, 0.35], tall: [1.5, 2.1], place: wall, beside: [bathtub],
  room: bathroom, rare: true, family: curtain}
blinds: {long: [0.5, 2.5], short: [0.03, 0.12], tall: [0.6, 2.0], place: wall, prompts: [window blinds]}
stairs: {long: [1, 4], short: [0.7, 1.5], tall: [0.5, 2.8], place: floor, prompts: [staircase], rare: true}
pillow: {long: [0.32, 0.8], short: [0.12, 0.5], tall: [0.1, 0.5], place: surface, prompts: [pillow, cushion],
  found_on: [bed, sofa, armchair]}
blanket: {long: [0.5, 2.2], short: [0.35, 1.6], tall: [0.03, 0.5], place: surface, found_on: [bed, sofa]}
clothes: {long: [0.3, 1.2], short: [0.1, 0.7], tall: [0.05, 1.3], place: any, prompts: [clothes, jacket]}
towel: {long: [0.25, 0.5], short: [0.15, 0.4], tall: [0.03, 0.2], place: surface, marks: {bathroom: 1},
  found_on: [sink, bathroom vanity, bathtub], also: [{long: [0.25, 0.75], short: [0.04, 0.14], tall: [0.3, 0.9],
  place: wall}]}
book: {long: [0.17, 0.32], short: [0.11, 0.24], tall: [0.015, 0.07], place: surface,
  found_on: [bookshelf, desk, coffee table, nightstand], also: [{long: [0.12, 0.24], short: [0.025, 0.07],
  tall: [0.17, 0.32], place: surface}]}
cup: {long: [0.07, 0.15], short: [0.065, 0.12], tall: [0.06, 0.14], place: surface, prompts: [cup, mug],
  found_on: [dining table, kitchen cabinet, coffee table, desk]}
bottle: {long: [0.055, 0.11], short: [0.05, 0.11], tall: [0.16, 0.36], place: surface,
  found_on: [kitchen cabinet, dining table]}
wine glass: {long: [0.06, 0.11], short: [0.06, 0.11], tall: [0.13, 0.25], place: surface,
  found_on: [dining table, kitchen cabinet]}
bowl: {long: [0.12, 0.34], short: [0.12, 0.32], tall: [0.05, 0.15], place: surface, contains: true,
  found_on: [dining table, kitchen cabinet]}
plate: {long: [0.17, 0.32], short: [0.17, 0.3], tall: [0.015, 0.04], place: surface,
  found_on: [dining table, kitchen cabinet]}
kettle: {long: [0.17, 0.3], short: [0.13, 0.24], tall: [0.14, 0.3], place: surface, prompts: [kettle, teapot],
  room: kitchen, found_on: [kitchen cabinet, stove]}
toaster: {long: [0.22, 0.4], short: [0.14, 0.28], tall: [0.16, 0.25], place: surface, room: kitchen,
  marks: {kitchen: 1}, found_on: [kitchen cabinet]}
coffee maker: {long: [0.18, 0.42], short: [0.15, 0.34], tall: [0.25, 0.45], place: surface, room: kitchen,
  found_on: [kitchen cabinet]}
pot: {long: [0.2, 0.45], short: [0.16, 0.32], tall: [0.08, 0.25], place: surface, prompts: [cooking pot],
  contains: true, room: kitchen, found_on: [stove, kitchen cabinet]}
dish rack: {long: [0.35, 0.6], short: [0.28, 0.45], tall: [0.1, 0.4], place: surface, contains: true, beside: [sink],
  room: kitchen, rare: true, found_on: [kitchen cabinet]}
paper towel: {long: [0.1, 0.16], short: [0.1, 0.16], tall: [0.22, 0.32], place: surface, prompts: [paper towel roll],
  found_on: [kitchen cabinet]}
apple: {long: [0.065, 0.1], short: [0.065, 0.1], tall: [0.06, 0.1], place: surface,
  found_on: [dining table, kitchen cabinet]}
orange: {long: [0.065, 0.1], short: [0.065, 0.1], tall: [0.06, 0.1], place: surface, prompts: [orange fruit],
  found_on: [dining table, kitchen cabinet]}
banana: {long: [0.15, 0.24], short: [0.04, 0.12], tall: [0.03, 0.07], place: surface,
  found_on: [dining table, kitchen cabinet]}
trash can: {long: [0.22, 0.48], short: [0.17, 0.45], tall: [0.25, 0.8], place: floor, prompts: [trash can, waste bin],
  contains: true}
laundry basket: {long: [0.35, 0.7], short: [0.3, 0.5], tall: [0.25, 0.75], place: floor,
  prompts: [laundry basket, laundry hamper], contains: true}
toy bin: {long: [0.4, 0.9], short: [0.3, 0.55], tall: [0.28, 0.6], place: floor, prompts: [toy bin, toy box],
  contains: true, rare: true}
box: {long: [0.15, 0.7], short: [0.1, 0.5], tall: [0.08, 0.5], place: any, prompts: [cardboard box], contains: true}
tissue box: {long: [0.11, 0.27], short: [0.1, 0.14], tall: [0.06, 0.15], place: surface, rare: true,
  found_on: [nightstand, coffee table]}
teddy bear: {long: [0.15, 0.45], short: [0.12, 0.38], tall: [0.18, 0.55], place: any, found_on: [bed, sofa]}
toy: {long: [0.1, 0.5], short: [0.06, 0.35], tall: [0.06, 0.4], place: any}
ball: {long: [0.1, 0.28], short: [0.1, 0.28], tall: [0.1, 0.28], place: any}
shoe: {long: [0.22, 0.34], short: [0.08, 0.28], tall: [0.07, 0.25], place: floor}
backpack: {long: [0.28, 0.45], short: [0.15, 0.32], tall: [0.35, 0.55], place: any, family: bag}
bag: {long: [0.25, 0.6], short: [0.1, 0.35], tall: [0.2, 0.5], place: any, prompts: [handbag, shopping bag],
  contains: true, family: bag}
suitcase: {long: [0.35, 0.8], short: [0.2, 0.5], tall: [0.25, 0.85], place: floor, contains: true, rare: true}
bicycle: {long: [1.3, 1.9], short: [0.35, 0.7], tall: [0.85, 1.15], place: floor}
vacuum cleaner: {long: [0.25, 0.55], short: [0.2, 0.4], tall: [0.3, 1.25], place: floor, rare: true}
guitar: {long: [0.3, 0.45], short: [0.08, 0.38], tall: [0.9, 1.2], place: floor}
piano: {long: [1.3, 2.0], short: [0.5, 1.5], tall: [0.9, 1.4], place: floor, rare: true}
candle: {long: [0.04, 0.15], short: [0.04, 0.15], tall: [0.06, 0.4], place: surface,
  found_on: [dining table, coffee table, side table, dresser]}
fan: {long: [0.25, 0.55], short: [0.18, 0.45], tall: [0.3, 1.4], place: any, prompts: [electric fan], rare: true}
person: {long: [0.4, 0.8], short: [0.25, 0.6], tall: [1.1, 1.95], place: floor, alive: true}
cat: {long: [0.3, 0.65], short: [0.14, 0.35], tall: [0.14, 0.4], place: any, alive: true}
dog: {long: [0.4, 1.1], short: [0.18, 0.5], tall: [0.2, 0.85], place: any, alive: true}
