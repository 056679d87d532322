"""How near a result must come to the truth, for every grader."""

MIN_IOU = 0.25  # of two boxes of the same object: the CMU challenge's threshold
NEAR_M = 1.2  # from an object's footprint, to have reached it
SEEN_FROM_M = 2.0  # from its footprint, to have found it
FORBIDDEN_M = 0.8  # from the footprint of an object that a route is to avoid
DOORWAY_M = 0.2  # outside its room, a base this close is in a doorway; behind a wall it is near nothing inside
AT_POINT_M = 0.6  # a base may stop this far from a point that proves to be taken
