// All of json.so. simdjson's On Demand parser checks only what is visited, so everything is.
#include <simdjson.h>

extern "C" {
#include "base/status.h"
#include "io/jsonl/parser.h"
}

namespace {

namespace json = simdjson::ondemand;
using simdjson::error_code;

// The parser gives neither of these itself.
constexpr error_code STOPPED = simdjson::UNINITIALIZED;
constexpr error_code TOO_DEEP = simdjson::DEPTH_ERROR;

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const error_code tried = (call);                                                               \
    if (tried) return tried;                                                                       \
  } while (0)

struct walker {
  json::document &document;
  const lt_json_events &events;
  void *sink;
};

error_code go_on_if(bool is_wanted) { return is_wanted ? simdjson::SUCCESS : STOPPED; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

error_code read_scalar(json::value &value, std::string_view &text, lt_json_scalar &kind) {
  text = trimmed(value.raw_json_token());
  kind = LT_JSON_STRING;
  if (!text.empty() && text[0] == '"') return value.get_string().get(text);
  kind = LT_JSON_NULL;
  if (text == "null" || text == "NaN") return simdjson::SUCCESS;
  kind = LT_JSON_BARE;
  if (text == "true" || text == "false" || text == "Infinity" || text == "-Infinity")
    return simdjson::SUCCESS;
  return value.get_double().error() ? simdjson::NUMBER_ERROR : simdjson::SUCCESS;
}

char first_char(json::value &value) { return *value.raw_json_token().data(); }

bool is_scalar(json::value &value) { return first_char(value) != '[' && first_char(value) != '{'; }

error_code walk_value(const walker &w, json::value &value, int depth, bool tells);

error_code walk_object(const walker &w, json::object object, int depth, bool tells) {
  for (auto result : object) {
    json::field field;
    std::string_view key;
    TRY(std::move(result).get(field));
    TRY(field.unescaped_key().get(key));
    if (tells) TRY(go_on_if(w.events.key(w.sink, depth, key.data(), key.size())));
    TRY(walk_value(w, field.value(), depth + 1, tells));
  }
  return simdjson::SUCCESS;
}

error_code walk_array(const walker &w, json::value &value, int depth, bool tells) {
  const char *start = value.raw_json_token().data();
  json::array array;
  TRY(value.get_array().get(array));
  if (tells) TRY(go_on_if(w.events.array_start(w.sink)));
  bool is_flat = true;
  for (auto result : array) {
    json::value item;
    TRY(result.get(item));
    is_flat = is_flat && is_scalar(item);
    TRY(walk_value(w, item, depth + 1, tells && is_flat));
  }
  if (!tells) return simdjson::SUCCESS;
  const char *next = nullptr;
  if (w.document.current_location().get(next)) return simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
  const std::string_view text = trimmed({start, static_cast<size_t>(next - start)});
  return go_on_if(w.events.array_end(w.sink, is_flat, text.data(), text.size()));
}

error_code walk_value(const walker &w, json::value &value, int depth, bool tells) {
  if (is_scalar(value)) {
    std::string_view text;
    lt_json_scalar kind;
    TRY(read_scalar(value, text, kind));
    return go_on_if(!tells || w.events.scalar(w.sink, kind, text.data(), text.size()));
  }
  if (depth >= LT_DEEPEST_JSON) return TOO_DEEP;
  if (first_char(value) == '[') return walk_array(w, value, depth, tells);
  json::object object;
  TRY(value.get_object().get(object));
  return walk_object(w, object, depth, tells);
}

error_code walk_document(json::parser &parser, std::string_view text, const lt_json_events &events,
                         void *sink) {
  json::document document;
  json::object object;
  TRY(parser.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING)
          .get(document));
  TRY(document.get_object().get(object));
  TRY(walk_object({document, events, sink}, object, 0, true));
  const bool is_at_end = document.current_location().error() != simdjson::SUCCESS;
  return is_at_end ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
}

const char *described(error_code error) {
  switch (error) {
  case simdjson::SUCCESS: return nullptr;
  case STOPPED: return "";
  case TOO_DEEP: return "it is nested over 64 deep";
  case simdjson::MEMALLOC: return "there is " LT_NO_MEMORY " for it";
  case simdjson::NUMBER_ERROR:
    return "a value is no string, number, boolean or null, or is too large";
  case simdjson::STRING_ERROR: return "a string has a wrong escape";
  case simdjson::UNESCAPED_CHARS:
    return "a string holds a tab, a line end or the like that is not escaped";
  case simdjson::UNCLOSED_STRING: return "a string is never closed";
  case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
    return "it does not end where its object does, and may be cut short";
  case simdjson::TRAILING_CONTENT: return "more text follows its object";
  default:
    return "a comma, a colon, a bracket or a key's double quotes are missing or out of place";
  }
}

void *create() { return new (std::nothrow) json::parser; }

void destroy(void *parser) { delete static_cast<json::parser *>(parser); }

const char *walk(void *parser, const char *text, size_t length, const lt_json_events *events,
                 void *sink) {
  return described(
      walk_document(*static_cast<json::parser *>(parser), {text, length}, *events, sink));
}

} // namespace

extern "C" __attribute__((visibility("default")))
const lt_json_library lt_json_functions = {create, destroy, walk};
