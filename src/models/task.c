#include "models/task.h"

static Mesos__V1__CommandInfo *shell_command(ol_arena *arena, const char *line)
{
    if (!line)
        return NULL;
    Mesos__V1__CommandInfo *command = OL_MESSAGE(arena, command_info);
    command->value = (char *)line;
    return command;
}

ol_task_info *ol_task_build(ol_arena *arena, const ol_task_spec *spec)
{
    ol_task_info *task = OL_MESSAGE(arena, task_info);
    task->name = (char *)spec->name;
    task->task_id = OL_ID(arena, task_id, spec->id);
    task->agent_id = OL_ID(arena, agent_id, spec->agent);
    task->n_resources = spec->resources.n;
    task->resources = spec->resources.items;
    task->command = shell_command(arena, spec->command);
    task->executor = spec->executor;
    task->has_data = spec->data.data != NULL;
    task->data = (ProtobufCBinaryData){spec->data.length, (uint8_t *)spec->data.data};
    return task;
}

ol_executor_info *ol_executor_build(ol_arena *arena, const ol_executor_spec *spec)
{
    ol_executor_info *executor = OL_MESSAGE(arena, executor_info);
    executor->executor_id = OL_ID(arena, executor_id, spec->id);
    executor->name = (char *)spec->name;
    executor->command = shell_command(arena, spec->command);
    executor->n_resources = spec->resources.n;
    executor->resources = spec->resources.items;
    return executor;
}
