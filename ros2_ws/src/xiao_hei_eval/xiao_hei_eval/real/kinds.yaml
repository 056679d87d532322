# The kinds by which real scans are scored. Labels of one kind, ours or ScanNet's, match each other.
#
#   also       the kind's other labels
#   skipped    labellers often left it out, so an extra one is no mistake
#   in_rows    labellers box a whole row of these, so an extra one within a true one is no mistake
#   top_only   labellers box only its top, where a map may box its unit too
backpack: {}
bathtub: {}
bed: {}
cabinet:
  also: [bathroom cabinet, bathroom vanity, cabinets, dresser, file cabinet, kitchen cabinet, kitchen cabinets, tv stand, wardrobe]
  in_rows: true
chair: {also: [armchair, dining chair, office chair, sofa chair, stool]}
clock: {skipped: true}
curtain: {also: [shower curtain]}
door: {also: [closet door, doors]}
guitar: {}
lamp: {also: [floor lamp, table lamp]}
laundry basket: {also: [laundry hamper]}
microwave: {also: [toaster oven]}
mirror: {skipped: true}
nightstand: {}
ottoman: {also: [footstool]}
picture: {skipped: true}
pillow: {also: [cushion], skipped: true}
plant: {also: [potted plant]}
refrigerator: {also: [mini fridge]}
shelf: {also: [bookcase, bookshelf], in_rows: true}
sink: {top_only: true}
sofa: {also: [couch]}
stove: {also: [oven]}
table: {also: [coffee table, desk, dining table, end table, round table, side table]}
toaster: {}
toilet: {}
towel: {skipped: true}
trash can: {also: [recycling bin]}
tv: {also: [monitor, television]}
window: {}
