# What things are called. All singular. A compound is a kind of its last word ("corner desk" is a desk) with no entry
# here, and a noun that is not here at all still matches a label spelled like it.

synonyms:  # the first is the name used below
  - sofa, couch, settee
  - armchair, arm chair, easy chair, sofa chair, lounge chair, club chair
  - office chair, desk chair, computer chair, swivel chair, rolling chair
  - beanbag, bean bag, beanbag chair, bean bag chair
  - ottoman, footstool, foot stool, footrest, foot rest, pouf, pouffe
  - highchair, high chair
  - bar stool, barstool
  - loveseat, love seat
  - dining table, dinner table, dining room table, kitchen table
  - coffee table, tea table
  - end table, side table
  - nightstand, night stand, bedside table, night table, bedside cabinet, bed side table
  - dressing table, vanity table, makeup table
  - cabinet, cupboard
  - kitchen cabinet, kitchen cupboard
  - file cabinet, filing cabinet
  - dresser, chest of drawers, bureau
  - wardrobe, armoire, wardrobe closet, wardrobe cabinet
  - bookshelf, bookcase, book shelf, book case
  - shelf, shelving, shelving unit, shelf unit
  - tv stand, tv cabinet, tv unit, tv console, media console, entertainment center, television stand, tv table
  - counter, countertop, counter top, worktop
  - bathroom vanity, vanity
  - refrigerator, fridge
  - mini fridge, minifridge, mini refrigerator
  - stove, cooker, cooktop, stovetop, stove top, hob, range
  - range hood, extractor hood, stove hood, cooker hood
  - sink, basin, washbasin, wash basin
  - faucet, tap
  - microwave, microwave oven
  - dishwasher, dish washer
  - washing machine, washer
  - coffee maker, coffee machine, coffeemaker, espresso machine
  - kettle, tea kettle
  - water cooler, water dispenser
  - toilet, lavatory, loo, wc
  - toilet paper, toilet paper roll, toilet roll, toilet tissue, roll of toilet paper, tp
  - paper towel, paper towel roll
  - bathtub, tub, bath tub, bath
  - bathroom stall, stall, toilet stall
  - tv, television, telly, tv set, television set, tv screen
  - monitor, computer monitor, computer screen
  - computer tower, tower, pc tower, cpu, desktop computer
  - computer, pc
  - laptop, laptop computer
  - keyboard, computer keyboard, key board
  - mouse, computer mouse
  - speaker, loudspeaker
  - phone, telephone
  - cell phone, mobile, cellphone, mobile phone, smartphone
  - remote, clicker, remote control, tv remote, remote controller
  - copier, copy machine, photocopier
  - projector screen, projection screen
  - floor lamp, standing lamp
  - ceiling light, ceiling lamp
  - wall lamp, wall light, sconce
  - spotlight, spot light, focus light
  - light switch, lightswitch
  - power outlet, outlet, socket, power socket
  - potted plant, plant, houseplant, house plant, pot plant
  - flowerpot, flower pot, planter, plant pot
  - photo, photograph
  - picture frame, photo frame
  - artwork, art, wall art, art work
  - whiteboard, white board, dry erase board, marker board
  - blackboard, chalkboard, black board, chalk board
  - bulletin board, notice board, noticeboard, cork board, corkboard
  - door frame, doorframe
  - windowsill, window sill, sill
  - curtain, drape, drapery
  - blind, window blind, window shade
  - stair, staircase, stairway, stairwell, stair case
  - rail, railing, handrail, hand rail, banister
  - column, pillar
  - floor, ground, flooring
  - carpet, rug, area rug
  - tatami, tatami mat
  - fireplace, fire place, hearth
  - radiator, heater
  - air conditioner, air conditioning unit, ac unit, ac
  - folding screen, room divider
  - pillow, cushion, throw pillow
  - blanket, quilt, duvet, comforter
  - cup, mug
  - coffee cup, cup of coffee, coffee mug
  - teacup, tea cup, cup of tea
  - wine glass, wineglass, glass of wine
  - teapot, tea pot
  - pot, cooking pot, saucepan
  - pan, frying pan, cooking pan, skillet
  - cutting board, chopping board
  - trash can, trashcan, trash bin, garbage can, garbage bin, waste basket, wastebasket, waste bin, rubbish bin, dustbin, trash, garbage
  - recycling bin, recycle bin, recycling can
  - laundry basket, laundry hamper, hamper, clothes basket
  - toy bin, toy box, toy chest
  - teddy bear, teddy
  - stuffed animal, plush toy, plushie, soft toy
  - soccer ball, football
  - backpack, back pack, rucksack, book bag, bookbag, knapsack
  - suitcase, luggage, suit case
  - handbag, purse
  - clothes, clothing
  - coat rack, coatrack, coat stand
  - vacuum cleaner, vacuum
  - candle holder, candlestick, candleholder
  - decoration, ornament, decor
  - figurine, statuette, figure
  - sculpture, statue
  - bicycle, bike
  - person, man, woman, human, guy, lady, someone
  - object, thing, item, something, anything

kinds:  # each of these is one of those
  chair: office chair, recliner, rocker, highchair
  sofa: loveseat, sectional, futon
  seat: chair, armchair, stool, sofa, bench, ottoman, beanbag
  table: dining table, coffee table, end table, dressing table
  desk: workstation
  bed: bunk, crib, cot
  cabinet: tv stand, sideboard, credenza, hutch
  shelf: bookshelf, cubby
  furniture: seat, table, desk, nightstand, bed, cabinet, dresser, wardrobe, shelf
  appliance: refrigerator, stove, oven, microwave, dishwasher, washing machine, dryer, toaster, kettle, coffee maker
  refrigerator: mini fridge, freezer
  screen: monitor, tv
  computer: computer tower, laptop
  light: lamp, spotlight, chandelier, lantern
  lamp: wall lamp
  picture: painting, photo, poster, artwork, picture frame, drawing, portrait, mural, print
  artwork: painting, drawing, mural, sculpture
  board: whiteboard, blackboard
  bin: trash can
  can: trash can
  potted plant: bamboo, cactus, fern, bonsai, succulent, palm, orchid
  flower: rose, tulip, orchid, bouquet, sunflower, lily
  decoration: figurine, sculpture
  cup: teacup
  dish: plate, bowl, cup, saucer
  fruit: apple, orange, banana, pear, lemon, grape, peach
  food: fruit, bread, cake, sandwich, pizza
  toy: teddy bear, stuffed animal, doll
  stuffed animal: teddy bear
  ball: basketball, volleyball, baseball
  shoe: boot, sneaker, slipper, sandal
  bag: backpack, handbag
  clothes: jacket, coat, shirt, sweater, pants, dress, bathrobe, hoodie, jeans
  laundry: clothes, towel, sock
  instrument: guitar, piano, violin, drum
  container: box, bin, basket, jar, crate, tupperware
  book: textbook, novel

loosely:  # meant by the word only where the scene has nothing that the word fits better
  chair: armchair, beanbag
  armchair: recliner
  table: desk, nightstand
  cabinet: dresser, wardrobe, nightstand, bathroom vanity
  lamp: ceiling light, chandelier, lantern, spotlight
  computer: monitor
  trash can: recycling bin
  curtain: blind
  counter: kitchen cabinet
  closet: wardrobe, closet door, closet wall
  shower: shower wall, shower curtain, shower door, shower floor, bathtub
  doorway: door, door frame
  entrance: door, door frame, doorway
  frame: picture
  drawer: dresser, file cabinet
  pack: backpack
  roll: toilet paper, paper towel
  box: carton, crate
  towel: washcloth
  figurine: sculpture
  sculpture: figurine
  printer: copier
  stove: oven
  oven: stove
  carpet: mat
  rail: bar, rod
  bar: rail
  nightstand: end table
  end table: nightstand
  bookshelf: shelf
  painting: picture, photo, poster
  photo: picture
  bed: mattress

alike:  # easily taken for one another, by people or by a detector
  - chair, armchair, stool, seat
  - sofa, armchair, bench
  - ottoman, stool, bench
  - table, desk, counter
  - nightstand, end table, dresser, cabinet
  - cabinet, shelf, dresser, wardrobe, closet, drawer, tv stand
  - counter, kitchen island, bathroom vanity, kitchen cabinet
  - sink, bathroom vanity
  - tv, monitor
  - monitor, laptop, computer tower
  - picture, sign, banner, wall hanging, decoration, map, calendar, decal
  - whiteboard, blackboard, bulletin board
  - window, blind, curtain, windowsill
  - door, door frame
  - potted plant, flower, flowerpot, tree
  - vase, flowerpot, jar
  - cup, glass
  - bottle, jar, can
  - plate, bowl, tray
  - pot, pan, kettle, teapot
  - trash can, bin, bucket, basket
  - box, bin, container, case, chest
  - backpack, bag, suitcase
  - book, magazine, notebook, newspaper, binder, folder
  - blanket, sheet, towel, clothes
  - copier, printer, scanner
  - column, post, pole
  - rail, fence, balustrade
  - window, window frame
  - bed, bed frame
  - folding screen, divider, partition

rooms:  # what marks a room in a scene that has no room outlines
  kitchen: refrigerator, stove, oven, microwave, dishwasher, kitchen cabinet, kitchen counter, range hood
  bedroom: bed, nightstand, wardrobe
  bathroom: toilet, bathtub, shower, bathroom vanity
  living room: sofa, coffee table, tv stand
  dining room: dining table
  office: desk, office chair, monitor
  laundry room: washing machine, dryer

handling:  # what a chore must know of a kind before it has seen one
  containers: refrigerator, shelf, sink, laundry basket, basket, toy bin  # the arm can put things in them
  hollow: refrigerator, sink, laundry basket, basket, toy bin, bowl  # "to" and "from" mean their inside
  dishes: plate, bowl  # carried, but things are put in them too
  sat in: bed, sofa, chair, armchair, bathtub  # "in" means "on"
  doors: refrigerator  # the arm can open them
  uncounted: laundry, clothes, food, fruit, cutlery  # "the laundry" is all of it
  no things: minute, second, hour, moment, look, nap, favor, favour, spill, stain, mess
  shut: >  # the camera does not see inside
    refrigerator, cabinet, wardrobe, closet, dresser, drawer, nightstand, oven, stove, microwave, dishwasher, washing machine,
    trash can, box, bag, suitcase, bottle, kettle, cup, pot, toilet
  showing: picture, tv, monitor, laptop, phone, book, mirror, clock, whiteboard  # "on" and "in" mean what they show
  parts: leg, arm, drawer, shelf, door, handle, wheel, page, string, button, burner, seat, lid, hand  # not mapped apart
  hot: stove, oven, hob, burner, microwave, toaster, heater, radiator, fireplace, fire
  lost in: toilet, trash can, recycling bin, window, stair, staircase, balcony
  wet: sink, bathtub, shower, washing machine, dishwasher
  electric: remote, phone, laptop, keyboard, speaker, lamp, toaster, tablet, charger, hair dryer
  dangerous: knife, scissors, blade, razor, gun, acid, bleach, poison, medicine, pill
  alive: >
    person, baby, child, kid, man, woman, cat, dog, pet, kitten, puppy, mom, mum, mother, dad, grandma, grandpa, son,
    daughter, sister, brother, wife, husband, friend, guest

others: >  # known, so that they are neither mended into another word nor split at a word of the grammar
  alarm clock, album, antler, apron, aquarium, ashtray, balcony, balloon, barrel, bath mat, bathroom cabinet, bathroom counter,
  battery, beam, bear, bedding, beer bottle, bell, bidet, bird, blender, block, board game, bookend, broom, brush, buddha,
  bulb, bust, cable, cage, camera, candle, canister, canvas, cap, car, card, cart, cat, cd, ceiling, chalk, charger, chess,
  chest, chimney, chopstick, clipboard, clock, cloth, coaster, coffee, comb, cone, console, controller, cooler, cord, cover,
  crystal ball, cube, cutlery, decanter, deer, detector, diary, dice, dining chair, dispenser, display, dog, dollhouse,
  doorknob, duck, dumbbell, dustpan, dvd, easel, egg, elephant, elevator, envelope, eraser, exit sign, fan, fence, file,
  fire alarm, fire extinguisher, firewood, fish, flag, flask, folded chair, folded table, folding chair, fork, fossil,
  fountain, framed record, game, gate, globe, glove, grab bar, grill, hair dryer, handle, hanger, hat, headboard,
  headphone, helmet, holder, hood, hook, hookah, horse, hose, hourglass, humidifier, iron, ironing board, island, jug, key,
  kitchen sink, knife, knife rack, knob, ladder, ladle, lampshade, ledge, letter, lid, locker, lotion, machine, mailbox,
  mantel, marker, mask, mirror, mixer, model, mop, napkin, night light, note, notepad, organizer, pad, panel, paper, paper cup,
  pedestal, pen, pencil, pepper, perfume, pile, pipe, pitcher, placemat, plane, plaque, platform, platter, plug, plunger,
  podium, pool table, projector, pumpkin, pyramid, rack, radio, record, rock, rope, router, ruler, safe, salt, scale, scarf,
  scissors, scroll, shade, shaker, shampoo, shell, shower head, skateboard, slab, slat, soap, soap dish, sock, spatula,
  sphere, spice, sponge, spoon, stack, stand, stapler, step, stereo, stick, sticker, stone, storage, stroller, sushi, switch,
  tablecloth, tablet, tank, tape, tapestry, tatami, telescope, tent, thermos, thermostat, tile, tire, tissue, tool,
  toothbrush, toothpaste, torch, train, treadmill, tripod, trolley, trophy, trunk, tube, umbrella, unit, urinal, urn,
  utensil, vent, back rest, book end, chess set, dining set, tea set, face cream, ice cream, hard drive, hand towel,
  hand soap, hand dryer, side board, space heater, stop sign, table top, walk in closet,
  beard, bead, booth, bush, cannon, cartoon, cello, chart, cleanser, clutter, cradle, donut, flour, foosball, gong, grate,
  hammer, heart, linen, litter, locket, lotus, meal, menu, mousse, niche, pane, pasta, paste, pearl, planet, plaster,
  pointer, powder, rocket, sack, sand, sauce, sewing machine, slate, slide, squeezer, star, staple, swing, timer, trough,
  wheat, wall, wallet, wardrobe door, watch, water, water bottle, wheel, wheelchair, wine, wire, wreath,
  cookie, grater, medal, racket, shaver, string, censer, seater, hand sanitizer, hand wash, olive oil, gold fish,
  stop watch, down light, mini bar, side cabinet

irregular: {people: person, men: man, women: woman, children: child, mice: mouse, feet: foot, knives: knife, cacti: cactus,
            shelves: shelf, bookshelves: bookshelf, leaves: leaf, scarves: scarf, loaves: loaf, potatoes: potato,
            tomatoes: tomato, glasses: glass, cookies: cookie, plushies: plushie, hoodies: hoodie, tvs: tv, cds: cd, pcs: pc,
            clothes: clothes, pants: pants, jeans: jeans, scissors: scissors, canvas: canvas, thermos: thermos, lens: lens,
            canvases: canvas, cactuses: cactus}
