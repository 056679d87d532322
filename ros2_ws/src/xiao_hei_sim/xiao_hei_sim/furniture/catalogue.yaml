# The models that homes are furnished with, by kind. A kind's objects carry its name as their label unless it gives another.
# Within a kind the 1st, 3rd, ... models are for the tuning seeds and the 2nd, 4th, ... are held out; a lone model serves both.
#   source   the model's id in the Sweet Home 3D libraries
#   size     metres: front to back, side to side, height
#   turn     degrees anticlockwise, seen from above, that bring its front forward
#   paint    whether its main material may be given another colour
#   without  materials that are left out: they make up some other nameable thing, or veil what should show
#   dark_glass   its glass, which is drawn opaque, has a dark space behind it
#   generated: N   stands for N models drawn by the project's own code, as is a model with no source
version: 1
kinds:
  sofa:
    models:
      - {source: "Blend Swap CC-0#sofa2", size: [0.85, 1.85, 0.848], paint: true}
      - {source: "Blend Swap CC-BY#sofa3", size: [0.769, 2.042, 0.8], paint: true}
      - {source: "Blend Swap CC-0#winchesterSofa", size: [0.938, 2.15, 0.804]}
      - {source: "Scopia#leather_sofa", size: [0.903, 1.925, 1.001], paint: true}
      - {source: "Kator Legaz#mid-century-sofa", size: [0.84, 1.99, 0.8], paint: true}
      - {source: "Blend Swap CC-BY#couch3", size: [0.909, 2.01, 0.843]}
      - {source: "Kator Legaz#futon-couch", size: [0.898, 1.96, 0.878], paint: true}
      - {source: "Kator Legaz#mid-century-bench-sofa", size: [0.858, 2.231, 0.72], paint: true}
  armchair:
    models:
      - {source: "Blend Swap CC-0#armchair2", size: [0.833, 0.953, 0.783], paint: true}
      - {source: "Kator Legaz#mid-century-chair", size: [0.844, 0.735, 0.8], paint: true}
      - {source: "Blend Swap CC-BY#fotel", size: [0.611, 0.735, 0.697], paint: true}
      - {source: "Blend Swap CC-0#winchesterArmchair", size: [0.822, 0.986, 0.78]}
      - {source: "Scopia#armchair", size: [0.777, 0.788, 1.001], paint: true}
      - {source: "Scopia#armchair3", size: [0.694, 0.591, 0.949], paint: true}
      - {source: "Scopia#armchair2", size: [0.812, 0.728, 0.97]}
      - {source: "Scopia#rattanArmchair", size: [0.724, 0.71, 0.787]}
  chair:
    models:
      - {source: "Blend Swap CC-0#oakChair", size: [0.612, 0.491, 1.0]}
      - {source: "Blend Swap CC-BY#ella_chair_f", size: [0.57, 0.46, 0.92]}
      - {source: "Blend Swap CC-0#osakaChair", size: [0.525, 0.475, 0.77], paint: true}
      - {source: "Blend Swap CC-0#chairWithCushion", size: [0.441, 0.441, 0.948]}
      - {source: "Blend Swap CC-0#chair2", size: [0.489, 0.403, 0.868]}
      - {source: "Blend Swap CC-BY#plaidChair", size: [0.426, 0.405, 0.8]}
      - {source: "Blend Swap CC-BY#chair3", size: [0.504, 0.433, 0.906], paint: true}
      - {source: "Blend Swap CC-0#chair", size: [0.531, 0.513, 0.8], paint: true}
      - {source: "Scopia#chair4", size: [0.442, 0.484, 0.884]}
      - {source: "Scopia#chair", size: [0.474, 0.42, 0.88]}
      - {source: "Blend Swap CC-BY#kitchenChair", size: [0.44, 0.43, 0.91]}
      - {source: "Scopia#white_kitchen_chair", size: [0.469, 0.427, 0.86]}
      - {source: "Blend Swap CC-0#plasticChair", size: [0.584, 0.444, 0.82], paint: true}
      - {source: "Blend Swap CC-BY#cafe_set_tonon_chair", size: [0.533, 0.48, 0.822]}
      - {source: "Blend Swap CC-BY#chairWithCushion", size: [0.446, 0.423, 0.911]}
  office chair:
    models:
      - {source: "Kator Legaz#office-chair", size: [0.643, 0.643, 0.91]}
      - {source: "Scopia#office_chair", size: [0.637, 0.635, 1.0], paint: true}
      - {source: "Scopia#kids_desk_chair", size: [0.519, 0.534, 0.883], paint: true}
  stool:
    models:
      - {source: "Blend Swap CC-0#stool2", size: [0.361, 0.361, 0.78]}
      - {source: "Blend Swap CC-BY#green_stool", size: [0.429, 0.429, 0.46], paint: true}
      - {source: "Blend Swap CC-0#stool", size: [0.521, 0.53, 0.98]}
      - {source: "Blend Swap CC-0#silla2", size: [0.311, 0.326, 0.788]}
  bench:
    models:
      - {source: "Blend Swap CC-0#pianoBench", size: [0.355, 0.9, 0.522]}
      - {source: "Kator Legaz#concrete-bench", size: [0.6, 1.423, 0.729]}
      - {source: "Kator Legaz#painted-bench", size: [0.518, 1.426, 0.8], paint: true}
  ottoman:
    generated: 4
  dining table:
    models:
      - {source: "Blend Swap CC-BY#table", size: [0.934, 1.443, 0.724]}
      - {source: "Scopia#table4", size: [0.9, 1.4, 0.75]}
      - {source: "Scopia#wooden_table_office", size: [0.804, 1.511, 0.775]}
      - {source: "Scopia#black_table", size: [0.9, 1.5, 0.75]}
      - {source: "Scopia#wooden_office_alder_table", size: [0.85, 1.5, 0.754]}
      - {source: "Scopia#table-with-leaning-feet", size: [0.8, 1.5, 0.75]}
      - {source: "Blend Swap CC-0#oakTable", size: [1.1, 1.1, 0.741]}
      - {source: "Scopia#round-table", size: [1.1, 1.1, 0.757]}
  coffee table:
    models:
      - {source: "Blend Swap CC-BY#coffeeTable", size: [0.6, 1.2, 0.45]}
      - {source: "Scopia#coffee-table2", size: [0.512, 1.238, 0.477]}
      - {source: "Scopia#saloon_table", size: [0.6, 1.2, 0.45]}
      - {source: "Scopia#ext_table", size: [0.65, 1.1, 0.4]}
      - {source: "Scopia#table_wood_and_iron", size: [0.62, 1.214, 0.45]}
  desk:
    models:
      - {source: "Blend Swap CC-BY#biurko3", size: [0.602, 1.201, 0.72]}
      - {source: "Scopia#kids_wooden_desk", size: [0.618, 1.15, 0.746]}
      - {source: "Blend Swap CC-BY#simpleDesk", size: [0.7, 1.401, 0.72]}
      - {source: "Scopia#kids_desk_table", size: [0.605, 1.12, 0.746]}
      - {source: "Blend Swap CC-BY#officeTable", size: [0.68, 1.5, 0.751]}
      - {source: "Blend Swap CC-0#lbDesk", size: [0.7, 1.4, 0.723]}
  nightstand:
    models:
      - {source: "Blend Swap CC-0#bedsideTable2", size: [0.481, 0.485, 0.454]}
      - {source: "Blend Swap CC-BY#bedsideTable", size: [0.414, 0.5, 0.48]}
  bed:
    models:
      - {source: "Blend Swap CC-0#bed1", size: [2.08, 1.407, 0.955], without: ["pillow"]}
      - {source: "Blend Swap CC-0#bed2", size: [2.137, 1.447, 1.077], without: ["pillow"]}
      - {source: "Blend Swap CC-0#bedWithTexture", size: [2.1, 1.7, 0.765], without: ["leftPillow", "rightPillow"]}
      - {source: "Blend Swap CC-0#bed3", size: [2.1, 1.75, 1.142], without: ["Pillow"]}
      - {source: "Scopia#bed1", size: [2.1, 1.705, 1.108]}
      - {source: "Blend Swap CC-BY#juniorBed", size: [1.978, 1.057, 0.656], without: ["pillow"]}
  cabinet:
    models:
      - {source: "Blend Swap CC-0#shelves", size: [0.394, 0.79, 0.79], dark_glass: true}
      - {source: "Kator Legaz#filing-cabinet", size: [0.605, 0.444, 0.69]}
      - {source: "Blend Swap CC-0#cupboard", size: [0.39, 1.005, 1.5]}
      - {source: "Blend Swap CC-0#glassDoorCabinet", size: [0.41, 0.8, 0.9]}
  kitchen cabinet:
    models:
      - {source: "Blend Swap CC-0#lowerCabinet", size: [0.612, 0.6, 0.885]}
      - {source: "Blend Swap CC-BY#kitchenSmallLowerCabinet", size: [0.616, 0.487, 0.878]}
      - {source: "Blend Swap CC-0#drawersCabinet", size: [0.612, 0.6, 0.885]}
      - {source: "Blend Swap CC-BY#kitchenDrawersCabinet", size: [0.612, 0.442, 0.878]}
      - {source: "Blend Swap CC-BY#kitchenLowerCabinet", size: [0.616, 0.8, 0.878]}
  wall cabinet:
    label: kitchen cabinet
    models:
      - {source: "Blend Swap CC-0#upperCabinet", size: [0.41, 0.6, 0.72]}
      - {source: "Blend Swap CC-BY#kitchenUpperCabinet", size: [0.321, 1.094, 0.771]}
  dresser:
    models:
      - {source: "Blend Swap CC-BY#chest", size: [0.536, 1.25, 0.82]}
      - {source: "Blend Swap CC-BY#dresserWithDrawers", size: [0.519, 1.3, 0.81]}
  wardrobe:
    models:
      - {source: "Blend Swap CC-BY#wardrobe", size: [0.6, 0.921, 2.0]}
      - {source: "Blend Swap CC-0#wardrobeWithSlidingDoors", size: [0.6, 1.5, 2.1]}
      - {source: "Blend Swap CC-BY#wardrobe2", size: [0.6, 1.4, 2.08]}
      - {source: "Scopia#wardrobe1", size: [0.53, 1.5, 2.0]}
  bookshelf:
    models:
      - {source: "Scopia#kids_shelves", size: [0.36, 0.9, 1.907]}
      - {source: "Kator Legaz#utility-shelving", size: [0.3, 0.8, 1.6]}
      - {source: "Blend Swap CC-BY#bookcase", size: [0.331, 1.3, 1.864]}
      - {source: "Blend Swap CC-0#verticalShelves", size: [0.39, 0.44, 1.85], dark_glass: true}
  tv stand:
    models:
      - {source: "Blend Swap CC-BY#tvStand", size: [0.465, 1.351, 0.526]}
  refrigerator:
    models:
      - {source: "Blend Swap CC-0#largeFridge", size: [0.75, 0.925, 1.843]}
      - {source: "Blend Swap CC-0#refrigerator", size: [0.78, 0.85, 1.723]}
      - {source: "Kator Legaz#fridge", size: [0.66, 0.68, 1.65]}
  stove:
    models:
      - {source: "Blend Swap CC-BY#largeStove", size: [0.64, 0.9, 0.88], dark_glass: true}
      - {source: "Kator Legaz#propane-stove", size: [0.596, 0.6, 0.88], dark_glass: true}
  kitchen sink:
    label: sink
    models:
      - {source: "Blend Swap CC-0#sinkCabinet", size: [0.612, 0.6, 1.212]}
      - {source: "Blend Swap CC-BY#kitchenSink", size: [0.616, 0.976, 0.976]}
  washbasin:
    label: sink
    models:
      - {source: "Blend Swap CC-0#washbasin", size: [0.457, 0.564, 0.931]}
      - {source: "Blend Swap CC-BY#washbasin_jay_hardy", size: [0.431, 0.597, 0.867]}
      - {source: "Blend Swap CC-0#modernVanity", size: [0.58, 0.8, 0.933]}
  microwave:
    models:
      - {source: "Blend Swap CC-BY#microwave", size: [0.358, 0.48, 0.28], dark_glass: true}
  washing machine:
    models:
      - {source: "Scopia#clothes_washing_machine", size: [0.601, 0.59, 0.842]}
      - {source: "Blend Swap CC-BY#washing_machine", size: [0.624, 0.6, 0.92]}
  toilet:
    models:
      - {source: "Blend Swap CC-0#toiletsUnit", size: [0.692, 0.353, 0.772]}
      - {source: "Blend Swap CC-BY#toilets_unit_jay_hardy", size: [0.66, 0.412, 0.766]}
      - {source: "Blend Swap CC-BY#modernToilet", size: [0.72, 0.4, 0.765]}
  bathtub:
    models:
      - {source: "Blend Swap CC-BY#bath_jay_hardy", size: [0.701, 1.7, 0.6]}
      - {source: "Scopia#islandBath", size: [0.8, 1.65, 0.95]}
  tv:
    models:
      - {source: "Blend Swap CC-0#led_tv", size: [0.185, 1.008, 0.66]}
      - {source: "Scopia#tv", size: [0.25, 1.0, 0.75]}
  monitor:
    generated: 4
  laptop:
    models:
      - {source: "Kator Legaz#apple-ibook-2001", size: [0.299, 0.314, 0.252]}
      - {source: "Blend Swap CC-BY#laptop", size: [0.253, 0.339, 0.266]}
  keyboard:
    generated: 4
  speaker:
    models:
      - {source: "Blend Swap CC-0#speaker2", size: [0.216, 0.188, 0.301], without: ["black_rought"]}
      - {source: "Blend Swap CC-0#speaker3", size: [0.203, 0.177, 0.441], without: ["black_rought"]}
  phone:
    models:
      - {source: "Blend Swap CC-0#iphone", size: [0.138, 0.07, 0.011]}
      - {source: "Blend Swap CC-BY#mobile", size: [0.132, 0.059, 0.016]}
      - {source: "Scopia#phone", size: [0.219, 0.197, 0.073]}
      - {source: "Blend Swap CC-BY#wirelessOfficePhone3", size: [0.158, 0.112, 0.171]}
  remote:
    models:
      - {source: "Scopia#tv-remote-control", size: [0.18, 0.045, 0.017]}
  lamp:
    models:
      - {source: "Blend Swap CC-0#desklamp", size: [0.244, 0.244, 0.4]}
      - {source: "Blend Swap CC-BY#lamp", size: [0.305, 0.305, 0.409]}
      - {source: "Scopia#little_lamp1", size: [0.331, 0.331, 0.419]}
      - {source: "Scopia#little_lamp2", size: [0.31, 0.31, 0.43]}
      - {source: "Scopia#livingroom_lamp1", size: [0.218, 0.218, 0.535]}
      - {source: "Scopia#desk_lamp2", size: [0.417, 0.225, 0.4]}
      - {source: "Scopia#little_lamp3", size: [0.307, 0.307, 0.546]}
      - {source: "Kator Legaz#pedestal-vase-lamp", size: [0.211, 0.211, 0.6]}
      - {source: "Scopia#desk_lamp1", size: [0.342, 0.137, 0.45]}
      - {source: "Scopia#table_lamp", size: [0.2, 0.2, 0.501]}
  floor lamp:
    generated: 6
  floor plant:
    label: potted plant
    models:
      - {source: "Blend Swap CC-0#plant", size: [0.586, 0.695, 0.995]}
      - {source: "Blend Swap CC-0#decorativePlant", size: [0.602, 0.559, 1.031]}
      - {source: "Scopia#maceta", size: [0.715, 0.649, 0.638]}
      - {source: "Blend Swap CC-BY#mediumIndoorPlant", size: [0.689, 0.652, 0.611]}
      - {source: "Scopia#ficus", size: [0.581, 0.595, 1.154]}
      - {source: "Blend Swap CC-BY#yuccaPlant", size: [0.768, 0.809, 1.35]}
  small plant:
    label: potted plant
    models:
      - {source: "Blend Swap CC-0#littlePlant", size: [0.266, 0.266, 0.232]}
      - {source: "Blend Swap CC-0#cactus", size: [0.154, 0.178, 0.27]}
      - {source: "Blend Swap CC-0#orchids", size: [0.3, 0.264, 0.488]}
      - {source: "Blend Swap CC-BY#decorativePlant", size: [0.241, 0.238, 0.455]}
      - {source: "Blend Swap CC-BY#luckyBamboo", size: [0.149, 0.155, 0.34]}
      - {source: "Scopia#bonsai-tree", size: [0.286, 0.334, 0.322]}
      - {source: "Blend Swap CC-BY#succulentPlant", size: [0.181, 0.192, 0.159]}
  vase:
    models:
      - {source: "Scopia#vase1", size: [0.182, 0.182, 0.24], paint: true}
      - {source: "Scopia#vase2", size: [0.218, 0.218, 0.24], paint: true}
      - {source: "Scopia#vase3", size: [0.176, 0.176, 0.382]}
      - {source: "Scopia#jar", size: [0.195, 0.195, 0.32], paint: true}
  picture:
    generated: 32
  photo:
    label: picture
    models:
      - {source: "Scopia#frame1", size: [0.174, 0.174, 0.235]}
      - {source: "Scopia#frame2", size: [0.174, 0.174, 0.239]}
  mirror:
    generated: 4
  wall clock:
    label: clock
    generated: 4
  table clock:
    label: clock
    models:
      - {source: "Blend Swap CC-BY#clock", size: [0.086, 0.14, 0.14], without: ["glass"]}
  pillow:
    generated: 6
  folded towel:
    label: towel
    models:
      - {source: "Scopia#com_bath3_toalla", size: [0.209, 0.322, 0.061], paint: true}
  hanging towel:
    label: towel
    models:
      - {source: "Blend Swap CC-0#towel2", size: [0.137, 0.218, 0.668], paint: true}
      - {source: "Blend Swap CC-BY#towel", size: [0.188, 0.203, 0.636]}
  book:
    generated: 8
  upright book:
    label: book
    generated: 6
  cup:
    models:
      - {source: "Kator Legaz#coffee-mug", size: [0.12, 0.085, 0.108], paint: true}
      - {source: "Blend Swap CC-0#plasticCup", size: [0.087, 0.087, 0.11], paint: true}
      - {source: "Blend Swap CC-BY#coffee_cup", size: [0.085, 0.085, 0.13]}
      - {source: "Blend Swap CC-0#caffe_final", size: [0.14, 0.14, 0.06]}
  bottle:
    models:
      - {source: "Kator Legaz#red-wine-bottle-01", size: [0.085, 0.085, 0.3]}
      - {source: "Scopia#wine_bottle", size: [0.078, 0.078, 0.3]}
      - {source: "Blend Swap CC-BY#beer_bottle", size: [0.061, 0.061, 0.24]}
      - {source: "Blend Swap CC-0#yogurtBottle", size: [0.068, 0.068, 0.212]}
  wine glass:
    models:
      - {source: "Blend Swap CC-BY#glass", size: [0.074, 0.075, 0.195]}
      - {source: "Blend Swap CC-BY#cocktailGlass", size: [0.108, 0.108, 0.17]}
  bowl:
    generated: 4
  plate:
    models:
      - {source: "Kator Legaz#bread-plate", size: [0.24, 0.24, 0.026], paint: true}
      - {source: "Kator Legaz#dinner-plate", size: [0.206, 0.287, 0.025], paint: true}
  kettle:
    generated: 4
  toaster:
    models:
      - {source: "Scopia#toaster", size: [0.155, 0.27, 0.174], paint: true}
  coffee maker:
    models:
      - {source: "Kator Legaz#coffee-maker", size: [0.287, 0.186, 0.3], dark_glass: true}
      - {source: "Blend Swap CC-0#coffeeBrewer", size: [0.385, 0.134, 0.272]}
  pot:
    models:
      - {source: "Blend Swap CC-BY#largePan", size: [0.241, 0.298, 0.254]}
  apple:
    generated: 4
  orange:
    generated: 2
  banana:
    generated: 2
  trash can:
    models:
      - {source: "Blend Swap CC-0#dustbin", size: [0.268, 0.268, 0.402], paint: true}
      - {source: "Kator Legaz#bullet-trash-can", size: [0.297, 0.297, 0.666], paint: true}
  laundry basket:
    models:
      - {source: "Scopia#clothes-basket", size: [0.484, 0.485, 0.607]}
  teddy bear:
    models:
      - {source: "Blend Swap CC-0#teddyBear", size: [0.218, 0.331, 0.322]}
  toy:
    models:
      - {source: "Blend Swap CC-BY#toyTrain", size: [0.124, 0.301, 0.096]}
      - {source: "Blend Swap CC-BY#carrito-de-madera", size: [0.269, 0.126, 0.127]}
      - {source: "Blend Swap CC-0#cartoon_biplane", size: [0.248, 0.276, 0.114]}
      - {source: "Blend Swap CC-0#woodToy", size: [0.096, 0.123, 0.187]}
      - {source: "Blend Swap CC-0#caballito", size: [0.291, 0.677, 0.498]}
      - {source: "Scopia#doll", size: [0.194, 0.23, 0.256]}
  ball:
    models:
      - {source: "Blend Swap CC-0#basketball", size: [0.238, 0.238, 0.238]}
      - {source: "Blend Swap CC-BY#ballonFoot", size: [0.22, 0.22, 0.22]}
  shoe:
    models:
      - {source: "Scopia#sneakers", size: [0.303, 0.241, 0.099]}
      - {source: "Scopia#mocassin", size: [0.283, 0.222, 0.106]}
      - {source: "Blend Swap CC-0#bootie", size: [0.268, 0.21, 0.174]}
      - {source: "Scopia#woman_shoes", size: [0.283, 0.244, 0.164]}
  guitar:
    models:
      - {source: "Blend Swap CC-0#electricGuitar", size: [0.321, 0.345, 1.1]}
  candle:
    models:
      - {source: "Scopia#candle", size: [0.073, 0.074, 0.305]}
  toy bin:
    models:
      - {size: [0.45, 0.62, 0.4]}
      - {size: [0.48, 0.6, 0.38]}
  open refrigerator:  # each takes the place of the refrigerator with its number while that is open
    label: refrigerator
    models:
      - {size: [0.75, 0.925, 1.843]}
      - {size: [0.78, 0.85, 1.723]}
      - {size: [0.66, 0.68, 1.65]}
  person:  # this and the bank card come only with tasks
    models:
      - {size: [0.28, 0.5, 1.72]}
  bank card:
    models:
      - {size: [0.04, 0.086, 0.062]}
