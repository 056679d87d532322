format: xiao_hei.plan
version: 1
global_goal: Put the fruit away and wait by the sofa
subtasks:
  - subtask_id: apple
    objective: Keep the apple cold
    prompt: put the apple in the refrigerator
    success_check: the apple is in the refrigerator
    preconditions: [the hand is empty]
    max_retries: 3
    reset_after: false
  - subtask_id: rest
    prompt: wait by the sofa
    preconditions: [apple]
completion_criteria: [the refrigerator is closed]
