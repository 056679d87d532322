#!/bin/bash
# Reference solution: Count the chairs.
set -euo pipefail

# chair
robo navigate_to_pose 5.33 4.83 172
robo observe
seen_1=$(robo resolve_target_query chair --near 3.41,5.09,0.43 --id) || {
  robo navigate_to_pose 5.23 5.43 -170
  robo observe
  seen_1=$(robo resolve_target_query chair --near 3.41,5.09,0.43 --id)
}

# chair_2
robo navigate_to_pose 4.42 7.62 -134
robo observe
seen_2=$(robo resolve_target_query chair --near 3.13,6.27,0.43 --id) || {
  robo navigate_to_pose 3.88 7.83 -115
  robo observe
  seen_2=$(robo resolve_target_query chair --near 3.13,6.27,0.43 --id)
}

# chair_3
robo navigate_to_pose 1.23 3.23 57
robo observe
seen_3=$(robo resolve_target_query chair --near 2.24,4.81,0.43 --id) || {
  robo navigate_to_pose 1.83 3.03 77
  robo observe
  seen_3=$(robo resolve_target_query chair --near 2.24,4.81,0.43 --id)
}

# chair_4
robo navigate_to_pose 2.53 4.23 108
robo observe
seen_4=$(robo resolve_target_query chair --near 1.96,5.99,0.43 --id) || {
  robo navigate_to_pose 1.43 4.23 73
  robo observe
  seen_4=$(robo resolve_target_query chair --near 1.96,5.99,0.43 --id)
}

robo done 'I counted 4.' --count 4
