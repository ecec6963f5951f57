// What comes from a pipe is kept in a spool, so that it can be read again like a file.
#include "io/stream/raw_input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"

enum { SHARED_READ = 1 << 17 }; // the bytes that one thread reads at a time

lt_status lt_raw_open(lt_raw_input *input, const char *path) {
  if (strcmp(path, "-") != 0) return lt_open_input(&input->file, &input->size, path);
  input->size = -1;
  input->file = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  return input->file >= 0 ? LT_OK : lt_fail_system("open standard input");
}

static lt_status add_to_spool(lt_raw_input *input, const char *bytes, int64_t size) {
  if (input->spooled + size > input->spool_capacity) {
    LT_TRY(lt_resize(&input->spool, input->spooled, 2 * (input->spooled + size), 1));
    input->spool_capacity = 2 * (input->spooled + size);
  }
  if (size > 0) memcpy(input->spool + input->spooled, bytes, size);
  input->spooled += size;
  return LT_OK;
}

typedef struct {
  int file;
  int64_t position;
  char *buffer;
} read_job;

static lt_status read_part(const void *argument, int64_t begin, int64_t end) {
  const read_job *job = argument;
  while (begin < end) {
    const ssize_t count = pread(job->file, job->buffer + begin, end - begin, job->position + begin);
    if (count == 0) return lt_fail("it changed while it was being read");
    if (count < 0 && errno != EINTR) return lt_fail_system("read it");
    if (count > 0) begin += count;
  }
  return LT_OK;
}

// Copying from the system's cache is a tenth of the work of a CSV file, so the threads share it.
lt_status lt_raw_peek(const lt_raw_input *input, char *buffer, int64_t size, int64_t *got) {
  const int64_t available = lt_min(size, input->size - input->position);
  *got = 0;
  // Small files are left to lt_raw_read, since some are not as long as they say.
  if (available < SHARED_READ) return LT_OK;
  *got = available;
  const read_job job = {input->file, input->position, buffer};
  return lt_parallel_for(available, SHARED_READ, read_part, &job);
}

lt_status lt_raw_read(lt_raw_input *input, char *buffer, int64_t size, int64_t *got) {
  int64_t replayed = lt_max(0, lt_min(size, input->spooled - input->position));
  if (replayed > 0) memcpy(buffer, input->spool + input->position, replayed);
  LT_TRY(lt_read_bytes(input->file, buffer + replayed, size - replayed, got));
  if (input->size < 0 && !input->is_last_pass) LT_TRY(add_to_spool(input, buffer + replayed, *got));
  *got += replayed;
  input->position += *got;
  return LT_OK;
}

lt_status lt_raw_seek(lt_raw_input *input, int64_t position) {
  if (position == input->position) return LT_OK;
  input->position = position;
  if (input->size >= 0 && lseek(input->file, position, SEEK_SET) < 0)
    return lt_fail_system("read it again");
  return LT_OK;
}

void lt_raw_close(lt_raw_input *input) {
  lt_close_file(&input->file);
  lt_release(input->spool);
  *input = (lt_raw_input)LT_NO_RAW_INPUT;
}
