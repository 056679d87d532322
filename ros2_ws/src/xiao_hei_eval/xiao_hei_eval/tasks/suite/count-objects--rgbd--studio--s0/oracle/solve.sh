#!/bin/bash
# Reference solution: How many pillows are there?
set -euo pipefail

# yellow_pillow
robo navigate_to_pose 5.23 1.83 45
robo observe
seen_1=$(robo resolve_target_query pillow --near 6.25,2.83,0.72 --id)

# black_pillow
robo navigate_to_pose 1.83 4.53 -167
robo observe
seen_2=$(robo resolve_target_query pillow --near 0.56,4.24,0.62 --id)

# yellow_pillow_2
robo navigate_to_pose 1.83 2.62 150
robo observe
seen_3=$(robo resolve_target_query pillow --near 0.54,3.36,0.60 --id)

robo done 'I counted 3.' --count 3
