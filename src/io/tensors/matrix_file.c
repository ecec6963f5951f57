// The header is written first, and again at the end, when the count of rows is known.
#include "io/tensors/matrix_file.h"

#include <unistd.h>

#include "io/tensors/npy.h"

static const char key[] = "x";

// What a .npy header takes for any matrix, and room enough for the other kind.
enum { HEADER_SIZE = 128 };

static lt_status write_header(lt_matrix_file *file) {
  char header[LT_NPY_HEADER_ROOM];
  int size;
  if (file->format == LT_MATRIX_SAFETENSORS)
    LT_TRY(
        lt_safetensors_header(header, HEADER_SIZE, &(lt_member){.name = key, .array = file->form}));
  else
    LT_TRY(lt_npy_header(header, &size, &file->form, false));
  if (lseek(file->output.descriptor, 0, SEEK_SET) != 0) return lt_fail_system("write it");
  return lt_output_write(&file->output, header, HEADER_SIZE);
}

lt_status lt_matrix_file_open(lt_matrix_file *file, const char *path, lt_matrix_format format,
                              lt_dtype dtype, int64_t width) {
  file->format = format;
  file->form = lt_array_over(NULL, dtype, width == LT_NO_WIDTH ? 1 : 2, (int64_t[]){0, width});
  LT_TRY(lt_output_open_file(&file->output, path));
  return write_header(file);
}

lt_status lt_matrix_file_add(lt_matrix_file *file, const lt_array *rows) {
  const lt_array *form = &file->form;
  if (rows->dtype != form->dtype || rows->ndim != form->ndim ||
      (form->ndim == 2 && rows->shape[1] != form->shape[1]))
    return lt_fail("the rows are unlike those before them");
  file->form.shape[0] += rows->shape[0];
  return lt_output_elements(&file->output, rows);
}

lt_status lt_matrix_file_commit(lt_matrix_file *file) {
  LT_TRY(write_header(file));
  if (file->format != LT_MATRIX_NPZ) return lt_output_commit(&file->output);
  const lt_npy_member member = {key, file->output.descriptor};
  return lt_npz_wrap(file->output.destination.path, &member, 1, &(lt_bundle){0});
}

lt_status lt_matrix_file_as_member(lt_matrix_file *file, lt_npy_member *member) {
  member->file = file->output.descriptor;
  return write_header(file);
}

void lt_matrix_file_close(lt_matrix_file *file) { lt_output_close(&file->output); }
