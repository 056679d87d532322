# Where things belong. To change it, copy this file and pass `--destinations FILE` (or `destinations:=FILE`).
#   things      what the group holds; the group's own name counts too
#   preferred   furniture that is tried first
#   acceptable  other furniture on which such a thing is also in its place
#   not_in      rooms in which such a thing is never in its place
format: xiao_hei.destinations
version: 1
groups:
  dish: {things: [cup, bowl, plate, wine glass], preferred: [sink], acceptable: [kitchen cabinet, counter], not_in: [bathroom, bedroom]}
  book: {preferred: [bookshelf], acceptable: [shelf, desk]}
  food: {things: [apple, orange, banana], preferred: [refrigerator]}
  remote: {preferred: [tv stand]}
  pillow: {preferred: [bed, sofa]}
  linen: {things: [towel], preferred: [laundry basket]}
  toy: {things: [teddy bear, ball], preferred: [toy bin]}
place_inside: [bookshelf, shelf, refrigerator]
opens: [refrigerator]
aliases: {counter: [kitchen cabinet]}  # other words for the detector's labels, in target queries
