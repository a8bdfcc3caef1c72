/* What fine-grained Spark puts in TaskInfo.data. */
#ifndef OL_FORMATS_SPARK_LAUNCH_H
#define OL_FORMATS_SPARK_LAUNCH_H

#include "support/file.h"

ol_bytes ol_spark_launch_pack(ol_arena *arena, int32_t attempt, ol_bytes task);

#endif
