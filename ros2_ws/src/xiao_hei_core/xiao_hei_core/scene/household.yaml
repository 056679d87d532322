# What the detector looks for in any home, and what is known of each kind before it is seen. Metres.
#
#   long, short, tall   the usual range of the longer side, the shorter side and the height
#   place               floor: stands on the floor       surface: stands on furniture
#                       wall: hangs on a wall            any: on the floor or on furniture
#   prompts             what the detector is asked for, where the label alone is not enough
#   holds               small things are put on it, so its top is worth a close look
#   set_in              the kind into whose top it is sunk; a detection of that top stands for all down to the floor
#   also                other forms that it takes, each with its own sizes and place
#   beside              kinds that it is often found right next to, or under
sofa: {long: [1.3, 3.2], short: [0.7, 1.7], tall: [0.6, 1.1], place: floor, prompts: [sofa, couch], holds: true}
armchair: {long: [0.65, 1.15], short: [0.6, 1.05], tall: [0.65, 1.15], place: floor, holds: true}
chair: {long: [0.42, 0.65], short: [0.38, 0.58], tall: [0.72, 1.1], place: floor, beside: [dining table]}
office chair: {long: [0.55, 0.75], short: [0.5, 0.72], tall: [0.85, 1.3], place: floor, beside: [desk]}
stool: {long: [0.28, 0.52], short: [0.28, 0.48], tall: [0.35, 0.9], place: floor}
bench: {long: [0.9, 2.0], short: [0.3, 0.65], tall: [0.38, 0.9], place: floor, holds: true}
ottoman: {long: [0.35, 1.0], short: [0.35, 0.8], tall: [0.3, 0.52], place: floor, prompts: [ottoman, footstool]}
dining table: {long: [0.85, 2.4], short: [0.7, 1.3], tall: [0.7, 0.82], place: floor, holds: true, beside: [chair, plate, bowl]}
coffee table: {long: [0.6, 1.4], short: [0.45, 1.0], tall: [0.28, 0.55], place: floor, holds: true}
desk: {long: [0.9, 1.9], short: [0.5, 0.85], tall: [0.7, 0.85], place: floor, holds: true, beside: [office chair, monitor, keyboard, laptop]}
nightstand: {long: [0.35, 0.65], short: [0.3, 0.52], tall: [0.38, 0.72], place: floor, holds: true, beside: [bed]}
bed: {long: [1.9, 2.4], short: [0.9, 2.1], tall: [0.45, 1.35], place: floor, holds: true}
cabinet: {long: [0.42, 2.0], short: [0.3, 0.6], tall: [0.65, 1.85], place: floor, prompts: [cabinet, cupboard], holds: true}
kitchen cabinet: {long: [0.4, 1.3], short: [0.4, 0.7], tall: [0.8, 0.98], place: floor, holds: true,
  beside: [stove, sink, microwave, toaster, coffee maker, kettle, dishwasher, kitchen cabinet],
  also: [{long: [0.4, 1.3], short: [0.28, 0.45], tall: [0.5, 0.95], place: wall}]}
dresser: {long: [0.6, 1.7], short: [0.38, 0.6], tall: [0.7, 1.3], place: floor, prompts: [dresser, chest of drawers], holds: true}
wardrobe: {long: [0.8, 2.4], short: [0.48, 0.72], tall: [1.7, 2.4], place: floor}
bookshelf: {long: [0.55, 2.0], short: [0.22, 0.45], tall: [0.9, 2.3], place: floor, prompts: [bookshelf, bookcase], holds: true}
tv stand: {long: [0.9, 2.2], short: [0.35, 0.6], tall: [0.3, 0.68], place: floor, holds: true, beside: [tv]}
refrigerator: {long: [0.55, 1.0], short: [0.52, 0.82], tall: [1.3, 2.05], place: floor}
stove: {long: [0.55, 1.0], short: [0.5, 0.72], tall: [0.82, 1.15], place: floor, prompts: [stove, oven]}
sink: {long: [0.45, 1.4], short: [0.38, 0.68], tall: [0.78, 1.25], place: floor, prompts: [sink, washbasin],
  holds: true, set_in: kitchen cabinet}
microwave: {long: [0.42, 0.65], short: [0.3, 0.48], tall: [0.24, 0.4], place: surface}
dishwasher: {long: [0.55, 0.68], short: [0.45, 0.65], tall: [0.8, 0.92], place: floor}
washing machine: {long: [0.56, 0.72], short: [0.5, 0.68], tall: [0.8, 1.05], place: floor}
toilet: {long: [0.55, 0.82], short: [0.35, 0.52], tall: [0.4, 0.95], place: floor}
bathtub: {long: [1.4, 2.0], short: [0.68, 1.0], tall: [0.45, 0.85], place: floor}
tv: {long: [0.65, 1.6], short: [0.16, 0.3], tall: [0.45, 1.0], place: surface, prompts: [television],
  beside: [tv stand], also: [{long: [0.7, 1.7], short: [0.04, 0.12], tall: [0.42, 1.0], place: wall}]}
monitor: {long: [0.36, 0.7], short: [0.12, 0.25], tall: [0.32, 0.55], place: surface, prompts: [computer monitor], beside: [desk, keyboard]}
laptop: {long: [0.28, 0.42], short: [0.22, 0.36], tall: [0.16, 0.3], place: surface}
keyboard: {long: [0.3, 0.5], short: [0.11, 0.22], tall: [0.015, 0.05], place: surface, prompts: [computer keyboard]}
speaker: {long: [0.12, 0.42], short: [0.1, 0.35], tall: [0.18, 1.15], place: any, prompts: [loudspeaker]}
phone: {long: [0.12, 0.26], short: [0.06, 0.22], tall: [0.01, 0.2], place: surface, prompts: [telephone, mobile phone]}
remote: {long: [0.14, 0.25], short: [0.04, 0.07], tall: [0.015, 0.035], place: surface, prompts: [remote control]}
lamp: {long: [0.15, 0.48], short: [0.13, 0.42], tall: [0.28, 0.75], place: surface, prompts: [table lamp]}
floor lamp: {long: [0.25, 0.7], short: [0.25, 0.55], tall: [1.2, 1.95], place: floor}
potted plant: {long: [0.15, 1.0], short: [0.15, 0.9], tall: [0.2, 1.8], place: any, prompts: [potted plant, houseplant]}
vase: {long: [0.08, 0.32], short: [0.08, 0.3], tall: [0.15, 0.6], place: surface}
picture: {long: [0.25, 1.4], short: [0.02, 0.05], tall: [0.25, 1.1], place: wall, prompts: [painting, picture frame],
  also: [{long: [0.1, 0.3], short: [0.04, 0.14], tall: [0.12, 0.32], place: surface}]}
mirror: {long: [0.35, 1.2], short: [0.02, 0.08], tall: [0.45, 1.7], place: wall}
clock: {long: [0.2, 0.5], short: [0.03, 0.08], tall: [0.2, 0.55], place: wall,
  also: [{long: [0.08, 0.3], short: [0.05, 0.14], tall: [0.07, 0.3], place: surface}]}
window: {long: [0.5, 2.5], short: [0.05, 0.2], tall: [0.7, 2.0], place: wall}
door: {long: [0.7, 1.1], short: [0.04, 0.2], tall: [1.9, 2.3], place: floor}
curtain: {long: [0.4, 3.0], short: [0.06, 0.25], tall: [1.2, 2.7], place: wall}
pillow: {long: [0.32, 0.7], short: [0.12, 0.5], tall: [0.1, 0.5], place: surface, prompts: [pillow, cushion]}
towel: {long: [0.25, 0.5], short: [0.15, 0.4], tall: [0.03, 0.2], place: surface,
  also: [{long: [0.25, 0.75], short: [0.04, 0.14], tall: [0.3, 0.9], place: wall}]}
book: {long: [0.17, 0.32], short: [0.11, 0.24], tall: [0.015, 0.07], place: surface,
  also: [{long: [0.12, 0.24], short: [0.025, 0.07], tall: [0.17, 0.32], place: surface}]}
cup: {long: [0.07, 0.15], short: [0.065, 0.12], tall: [0.06, 0.14], place: surface, prompts: [cup, mug]}
bottle: {long: [0.055, 0.11], short: [0.05, 0.11], tall: [0.16, 0.36], place: surface}
wine glass: {long: [0.06, 0.11], short: [0.06, 0.11], tall: [0.13, 0.25], place: surface}
bowl: {long: [0.12, 0.34], short: [0.12, 0.32], tall: [0.05, 0.15], place: surface}
plate: {long: [0.17, 0.32], short: [0.17, 0.3], tall: [0.015, 0.04], place: surface}
kettle: {long: [0.17, 0.3], short: [0.13, 0.24], tall: [0.14, 0.3], place: surface, prompts: [kettle, teapot]}
toaster: {long: [0.22, 0.4], short: [0.14, 0.28], tall: [0.16, 0.25], place: surface}
coffee maker: {long: [0.18, 0.42], short: [0.15, 0.34], tall: [0.25, 0.45], place: surface}
pot: {long: [0.2, 0.45], short: [0.16, 0.32], tall: [0.08, 0.25], place: surface, prompts: [cooking pot]}
apple: {long: [0.065, 0.1], short: [0.065, 0.1], tall: [0.06, 0.1], place: surface}
orange: {long: [0.065, 0.1], short: [0.065, 0.1], tall: [0.06, 0.1], place: surface, prompts: [orange fruit]}
banana: {long: [0.15, 0.24], short: [0.04, 0.12], tall: [0.03, 0.07], place: surface}
trash can: {long: [0.22, 0.48], short: [0.2, 0.42], tall: [0.25, 0.8], place: floor}
laundry basket: {long: [0.35, 0.7], short: [0.3, 0.5], tall: [0.25, 0.75], place: floor, prompts: [laundry basket, basket]}
toy bin: {long: [0.4, 0.9], short: [0.3, 0.55], tall: [0.28, 0.6], place: floor, prompts: [toy bin, toy box]}
box: {long: [0.15, 0.7], short: [0.1, 0.5], tall: [0.08, 0.5], place: any, prompts: [cardboard box]}
teddy bear: {long: [0.15, 0.45], short: [0.12, 0.38], tall: [0.18, 0.55], place: any}
toy: {long: [0.1, 0.5], short: [0.06, 0.35], tall: [0.06, 0.4], place: any}
ball: {long: [0.1, 0.28], short: [0.1, 0.28], tall: [0.1, 0.28], place: any}
shoe: {long: [0.22, 0.34], short: [0.08, 0.28], tall: [0.07, 0.25], place: floor}
backpack: {long: [0.28, 0.45], short: [0.15, 0.32], tall: [0.35, 0.55], place: any}
guitar: {long: [0.3, 0.45], short: [0.08, 0.38], tall: [0.9, 1.2], place: floor}
piano: {long: [1.3, 2.0], short: [0.5, 1.5], tall: [0.9, 1.4], place: floor}
candle: {long: [0.04, 0.15], short: [0.04, 0.15], tall: [0.06, 0.4], place: surface}
fan: {long: [0.25, 0.55], short: [0.18, 0.45], tall: [0.3, 1.4], place: any, prompts: [electric fan]}
person: {long: [0.4, 0.8], short: [0.25, 0.6], tall: [1.1, 1.95], place: floor}
