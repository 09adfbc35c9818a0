package plan

import taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"

// Task starts a background task, cancels the latest or all, or asks how they stand.
type Task struct {
	Op       Op
	Request  string
	Priority taskv1.Priority
}
