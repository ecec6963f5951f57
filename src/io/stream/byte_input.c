// What comes from a pipe is kept in a spool, so that it can be read again like a file.
#include "io/stream/byte_input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"

enum {
  SHARED_READ = 1 << 17,   // the bytes that one thread reads at a time
  DEFLATED_SIZE = 1 << 16, // of the buffer for compressed bytes
  GZIP_WINDOW_BITS = 16 + MAX_WBITS,
};

static lt_status add_to_spool(lt_byte_input *input, const char *bytes, int64_t size) {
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
lt_status lt_bytes_peek(const lt_byte_input *input, char *buffer, int64_t size, int64_t *got) {
  const int64_t available = lt_min(size, input->size - input->position);
  *got = 0;
  // Small files are left to lt_bytes_read, since some are not as long as they say.
  if (input->deflated || available < SHARED_READ) return LT_OK;
  *got = available;
  const read_job job = {input->file, input->position, buffer};
  return lt_parallel_for(available, SHARED_READ, read_part, &job);
}

lt_status lt_bytes_skip(lt_byte_input *input, int64_t count) {
  if (count == 0) return LT_OK;
  input->position += count;
  if (lseek(input->file, input->position, SEEK_SET) < 0) return lt_fail_system("read it");
  return LT_OK;
}

static lt_status read_raw(lt_byte_input *input, char *buffer, int64_t size, int64_t *got) {
  int64_t replayed = lt_max(0, lt_min(size, input->spooled - input->position));
  if (replayed > 0) memcpy(buffer, input->spool + input->position, replayed);
  LT_TRY(lt_read_bytes(input->file, buffer + replayed, size - replayed, got));
  if (input->size < 0 && !input->is_last_pass) LT_TRY(add_to_spool(input, buffer + replayed, *got));
  *got += replayed;
  input->position += *got;
  return LT_OK;
}

// A gzip file may be several members, one after another, and tapes and tar pad them with zeros.
static lt_status read_inflated(lt_byte_input *input, char *buffer, int64_t size, int64_t *got) {
  z_stream *z = &input->inflater;
  z->next_out = (Bytef *)buffer;
  z->avail_out = size;
  while (z->avail_out > 0) {
    if (z->avail_in == 0) {
      LT_TRY(read_raw(input, input->deflated, DEFLATED_SIZE, got));
      z->next_in = (Bytef *)input->deflated;
      z->avail_in = *got;
    }
    if (z->avail_in == 0 && !input->within_member) break;
    if (!input->within_member && *z->next_in == 0) {
      z->next_in++;
      z->avail_in--;
      continue;
    }
    int code = inflate(z, Z_NO_FLUSH);
    if (code != Z_OK && code != Z_STREAM_END)
      return lt_fail("its gzip data is %s", code == Z_BUF_ERROR ? "cut short" : "damaged");
    input->within_member = code == Z_OK;
    if (code == Z_STREAM_END) inflateReset(z);
  }
  *got = size - z->avail_out;
  return LT_OK;
}

lt_status lt_bytes_read(lt_byte_input *input, char *buffer, int64_t size, int64_t *got) {
  if (input->deflated) return read_inflated(input, buffer, size, got);
  return read_raw(input, buffer, size, got);
}

static lt_status open_standard_input(lt_byte_input *input) {
  input->size = -1;
  input->file = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  return input->file >= 0 ? LT_OK : lt_fail_system("open standard input");
}

lt_status lt_bytes_open(lt_byte_input *input, const char *path) {
  if (strcmp(path, "-") == 0)
    LT_TRY(open_standard_input(input));
  else
    LT_TRY(lt_open_input(&input->file, &input->size, path));
  char magic[2];
  int64_t got;
  LT_TRY(read_raw(input, magic, sizeof magic, &got));
  if (got == 2 && memcmp(magic, "\x1f\x8b", 2) == 0) {
    LT_ALLOC(input->deflated, DEFLATED_SIZE);
    if (inflateInit2(&input->inflater, GZIP_WINDOW_BITS) != Z_OK) return lt_fail(LT_NO_MEMORY);
  }
  return lt_bytes_rewind(input);
}

lt_status lt_bytes_rewind(lt_byte_input *input) {
  input->position = 0;
  input->inflater.avail_in = 0;
  input->within_member = false;
  if (input->deflated) inflateReset(&input->inflater);
  if (input->size >= 0 && lseek(input->file, 0, SEEK_SET) != 0)
    return lt_fail_system("read it again");
  return LT_OK;
}

void lt_bytes_close(lt_byte_input *input) {
  lt_close_file(&input->file);
  if (input->deflated) inflateEnd(&input->inflater);
  lt_release(input->spool);
  lt_release(input->deflated);
  *input = (lt_byte_input)LT_NO_BYTE_INPUT;
}
