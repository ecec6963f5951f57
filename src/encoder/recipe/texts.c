// A recipe's operations on text. Each calls what the method of a text column does.
#include <math.h>

#include "encoder/recipe/workspace.h"
#include "frame/text/characters.h"
#include "frame/text/convert.h"
#include "frame/text/numerals.h"

static const lt_string gap = {"", 0};

// These are of the current row.

static lt_string text_in(const lt_instruction_call *call, int64_t operand) {
  return ((const lt_string *)lt_operand(call, operand))[call->row];
}

static double number_in(const lt_instruction_call *call, int64_t operand) {
  return ((const double *)lt_operand(call, operand))[call->row];
}

static lt_string *text_out(const lt_instruction_call *call) {
  return (lt_string *)call->out + call->row;
}

static double *number_out(const lt_instruction_call *call) {
  return (double *)call->out + call->row;
}

static lt_status fill(lt_instruction_call *call) {
  LT_EACH_ROW (call) *text_out(call) = call->instruction->text;
  return LT_OK;
}

static lt_status choose(lt_instruction_call *call) {
  LT_EACH_ROW (call) *text_out(call) = text_in(call, number_in(call, 0) != 0 ? 1 : 2);
  return LT_OK;
}

static lt_status are_equal(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    const lt_string a = text_in(call, 0);
    const lt_string b = text_in(call, 1);
    *number_out(call) =
        a.length > 0 && a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
  }
  return LT_OK;
}

static lt_status count_characters(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    const lt_string text = text_in(call, 0);
    *number_out(call) = text.length > 0 ? (double)lt_characters_in(text) : NAN;
  }
  return LT_OK;
}

// The flag asks for upper case.
static lt_status change_case(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    const lt_string text = text_in(call, 0);
    char *room;
    LT_TRY(lt_room_for_text(call, LT_CASE_GROWTH * text.length, &room));
    *text_out(call) = (lt_string){room, lt_put_in_case(room, text, call->instruction->flag) - room};
  }
  return LT_OK;
}

static lt_status strip(lt_instruction_call *call) {
  LT_EACH_ROW (call) *text_out(call) = lt_stripped(text_in(call, 0));
  return LT_OK;
}

static lt_status contains(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    bool is_found;
    LT_TRY(lt_match(&is_found, call->matcher, text_in(call, 0), 0));
    *number_out(call) = is_found;
  }
  return LT_OK;
}

static lt_status extract(lt_instruction_call *call) {
  LT_EACH_ROW (call) LT_TRY(lt_first_match(text_out(call), call->matcher, text_in(call, 0)));
  return LT_OK;
}

static lt_status replace(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    lt_string replaced;
    LT_TRY(lt_replace_matches(&replaced, call->matcher, text_in(call, 0), call->instruction->text));
    LT_TRY(lt_give_text(call, replaced));
  }
  return LT_OK;
}

// Tokens are kept as one text, with this after each. In Lua it is TOKEN_SEPARATOR.
static char *put_token(char *out, lt_string token) {
  const char unit_separator = '\x1f';
  memcpy(out, token.bytes, token.length);
  out[token.length] = unit_separator;
  return out + token.length + 1;
}

static lt_status split(lt_instruction_call *call) {
  const lt_string sep = call->instruction->text;
  if (sep.length == 0) return lt_fail("sep must not be empty");
  LT_EACH_ROW (call) {
    lt_string rest = text_in(call, 0);
    char *room;
    LT_TRY(lt_room_for_text(call, rest.length + 1, &room));
    char *end = room;
    while (rest.length > 0) {
      const lt_string piece = lt_stripped(lt_take_piece(&rest, sep));
      if (piece.length > 0) end = put_token(end, piece);
    }
    *text_out(call) = (lt_string){room, end - room};
  }
  return LT_OK;
}

static lt_status find_tokens(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    const lt_string text = text_in(call, 0);
    char *room;
    LT_TRY(lt_room_for_text(call, 2 * text.length, &room));
    char *end = room;
    for (size_t from = 0;;) {
      lt_string token;
      LT_TRY(lt_next_match(&token, call->matcher, text, &from, 0));
      if (token.length == 0) break;
      if (end + token.length >= room + 2 * text.length) return lt_fail("its tokens overlap");
      end = put_token(end, token);
    }
    *text_out(call) = (lt_string){room, end - room};
  }
  return LT_OK;
}

// An empty constant adds nothing, and is no gap.
static bool is_gap_in_paste(const lt_instruction_call *call, int64_t k) {
  const lt_instruction *operand = &call->work->recipe->instructions[call->instruction->operands[k]];
  return text_in(call, k).length == 0 && operand->operation->run != fill;
}

static lt_status paste_row(lt_instruction_call *call) {
  const lt_string sep = call->instruction->text;
  const int64_t count = call->instruction->operand_count;
  size_t length = 0;
  *text_out(call) = gap;
  for (int64_t k = 0; k < count; k++) {
    if (is_gap_in_paste(call, k)) return LT_OK;
    length += text_in(call, k).length + sep.length;
  }
  char *out;
  LT_TRY(lt_room_for_text(call, length, &out));
  *text_out(call) = (lt_string){out, length - sep.length};
  for (int64_t k = 0; k < count; k++) {
    const lt_string part = text_in(call, k);
    memcpy(out, part.bytes, part.length);
    memcpy(out + part.length, sep.bytes, sep.length);
    out += part.length + sep.length;
  }
  return LT_OK;
}

static lt_status paste(lt_instruction_call *call) {
  LT_EACH_ROW (call) LT_TRY(paste_row(call));
  return LT_OK;
}

// The flag says that they are booleans.
static lt_status spell_numbers(lt_instruction_call *call) {
  LT_EACH_ROW (call) {
    const double x = number_in(call, 0);
    lt_numeral room;
    if (call->instruction->flag)
      LT_TRY(lt_give_text(call, lt_spell_integer(&room, lt_boolean(x != 0))));
    else
      LT_TRY(lt_give_text(call, lt_spell_real(&room, x, call->instruction->dtype)));
  }
  return LT_OK;
}

// A gap stays one, whatever the dtype.
static lt_status read_as_numbers(lt_instruction_call *call) {
  const lt_dtype dtype = call->instruction->dtype;
  LT_EACH_ROW (call) {
    const lt_string text = text_in(call, 0);
    lt_scalar value = lt_number(NAN);
    if (text.length > 0 && !lt_read_as(&value, text, dtype))
      return lt_fail("%s is no %s", lt_quoted(text).chars, lt_dtype_name(dtype));
    const double number = lt_scalar_double(value);
    if (lt_is_integer(dtype) && fabs(number) >= (double)LT_EXACT_INTEGER_LIMIT)
      return lt_fail("numbers are float64 in derive, which could round %s", lt_quoted(text).chars);
    *number_out(call) = lt_is_float(dtype) ? lt_rounded_to(dtype, number) : number;
  }
  return LT_OK;
}

// Gives the key's place among the keys, from 1; 0 for a gap; and one past the last for any other
// key, unless the flag refuses that.
static lt_status find_key(lt_instruction_call *call) {
  const lt_string_index *keys = &call->instruction->keys;
  LT_EACH_ROW (call) {
    const lt_string key = text_in(call, 0);
    int64_t place = key.length > 0 ? lt_index_find(keys, key) : 0;
    if (place == 0 && key.length > 0) place = keys->strings.count + 1;
    if (place > keys->strings.count && call->instruction->flag)
      return lt_fail("%s is not in the table; add it, or pass {default = value}",
                     lt_quoted(key).chars);
    *number_out(call) = (double)place;
  }
  return LT_OK;
}

static bool is_place_in(double place, int64_t count) {
  return place >= 1 && place <= (double)count;
}

static lt_status pick_number(lt_instruction_call *call) {
  const lt_array *numbers = &call->instruction->numbers;
  LT_EACH_ROW (call) {
    const double place = number_in(call, 0);
    const bool is_there = numbers->data && is_place_in(place, numbers->shape[0]);
    *number_out(call) = is_there ? ((const double *)numbers->data)[(int64_t)place - 1] : NAN;
  }
  return LT_OK;
}

static lt_status pick_text(lt_instruction_call *call) {
  const lt_strings *strings = &call->instruction->strings;
  LT_EACH_ROW (call) {
    const double place = number_in(call, 0);
    *text_out(call) =
        is_place_in(place, strings->count) ? lt_strings_at(strings, (int64_t)place - 1) : gap;
  }
  return LT_OK;
}

const lt_operation lt_text_operations[] = {
    {"text", ">t", .run = fill},
    {"choose_texts", "ntt>t", .run = choose},
    {"texts_are_equal", "tt>n", .run = are_equal},
    {"count_characters", "t>n", .run = count_characters},
    {"change_case", "t>t", .run = change_case},
    {"strip", "t>t", .run = strip},
    {"contains", "t>n", .run = contains, .has_pattern = true},
    {"extract", "t>t", .run = extract, .has_pattern = true},
    {"replace", "t>t", .run = replace, .has_pattern = true},
    {"find_tokens", "t>t", .run = find_tokens, .has_pattern = true},
    {"split", "t>t", .run = split},
    {"paste", "t*>t", .run = paste},
    {"spell_numbers", "n>t", .run = spell_numbers},
    {"read_as_numbers", "t>n", .run = read_as_numbers},
    {"find_key", "t>n", .run = find_key},
    {"pick_number", "n>n", .run = pick_number},
    {"pick_text", "n>t", .run = pick_text},
    {0},
};
