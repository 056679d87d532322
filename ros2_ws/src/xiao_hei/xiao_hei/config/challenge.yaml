# The CMU Vision-Language-Navigation Challenge, beside its base system:
#   xiao-hei launch robot params_file:=challenge
# Its topics and frames are fixed by the profile. Copy this file to change it.
/**:
  ros__parameters:
    profile: challenge
    use_sim_time: false
    nav_task1_max_question_s: 600.0  # the rules' ten minutes, counted from start-up
    nav_task1_answer_reserve_s: 60.0
