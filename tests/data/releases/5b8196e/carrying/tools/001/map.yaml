version: 1
image: map_182x174-21-21.pgm
mode: trinary
resolution: 0.05
origin:
- -1.05
- -1.05
- 0.0
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
