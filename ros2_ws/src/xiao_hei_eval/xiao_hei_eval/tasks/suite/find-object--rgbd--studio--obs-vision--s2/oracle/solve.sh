#!/bin/bash
# Reference solution: Find the refrigerator.
set -euo pipefail

# draw CATEGORY X Y Z LENGTH WIDTH HEIGHT YAW: observe, draw round where that box shows, and print the id that it gets.
draw() {
  read -r seen pose < <(robo observe --get source_observation_id --get=robot_pose.{x,y,yaw})
  pixels=$(echo "$pose ${*:2}" | LC_ALL=C awk '{
    left = top = 1e9; right = bottom = -1e9
    for (corner = 0; corner < 8; corner++) {
      a = (corner % 2 - 0.5) * $7; b = (int(corner / 2) % 2 - 0.5) * $8
      x = $4 + a * cos($10) - b * sin($10) - $1; y = $5 + a * sin($10) + b * cos($10) - $2
      ahead = x * cos($3) + y * sin($3); up = $6 + (int(corner / 4) - 0.5) * $9 - 1.25
      depth = ahead * cos(-0.1745) + up * sin(-0.1745); if (depth < 0.05) depth = 0.05
      u = 319.5 + 420.0 * (x * sin($3) - y * cos($3)) / depth
      v = 239.5 + 420.0 * (ahead * sin(-0.1745) - up * cos(-0.1745)) / depth
      if (u < left) left = u; if (u > right) right = u; if (v < top) top = v; if (v > bottom) bottom = v
    }
    if (left < 2) left = 2; if (right > 637) right = 637
    if (top < 2) top = 2; if (bottom > 477) bottom = 477
    printf "%d, %d, %d, %d", left, top, right - left + 1, bottom - top + 1
  }')
  robo declare_visual_candidates "$seen" --id \
    "[{\"category\": \"$1\", \"image_region\": {\"type\": \"bbox\", \"value\": [$pixels]}}]"
}

# refrigerator
robo navigate_to_pose 6.03 3.03 -90
thing=$(draw refrigerator 6.034 0.460 0.862 0.780 0.850 1.723 1.571) || {
  robo navigate_to_pose 5.23 3.03 -72
  thing=$(draw refrigerator 6.034 0.460 0.862 0.780 0.850 1.723 1.571)
}

robo done 'Found it.' --object "$thing"
