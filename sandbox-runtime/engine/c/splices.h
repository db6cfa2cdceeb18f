/* What the code of build/splices.rs uses, and the state that it keeps. */

typedef struct Text {
    const void *units;
    size_t length;
    bool is_wide;
} Text;

/* Takes UTF-8 text that Rust lends for the length of the call. */
typedef void TextSink(void *target, const char *text, size_t length);
typedef bool IsLess(void *state, uint32_t left, uint32_t right);

typedef struct MathFunction {
    const char *name;
    double (*compute)(double);
} MathFunction;

/* The functions of src/hooks.rs, field for field. Times are in milliseconds. */
typedef struct Hooks {
    int32_t (*offset_at_instant)(const void *settings, double time);
    int32_t (*offset_at_local_time)(const void *settings, double time);
    void (*zone_name)(const void *settings, double time, TextSink *sink, void *target);
    bool (*parse_date)(Text text, double fields[7], double *offset);
    void (*radix_text)(double number, uint32_t radix, TextSink *sink, void *target);
    double (*parse_digits)(const char *text, uint32_t radix);
    double (*hypot)(const double *numbers, size_t count);
    double (*atan2)(double y, double x);
    const MathFunction *math_functions;
    size_t math_function_count;
    void (*sort)(uint32_t *order, uint32_t *scratch, size_t count, IsLess *is_less, void *state);
} Hooks;

/* A part of a string, or two null pointers. */
typedef struct Span {
    const uint8_t *start, *end;
} Span;

/* The whole match, $1 to $9, and the last group if there are more. */
enum { LAST_GROUP = 10, SPAN_COUNT };

/* It is allocated in the engine's heap, and what it points to outside never changes. A context
   without one behaves as QuickJS does. */
typedef struct Corrections {
    const Hooks *hooks;
    const void *settings;
    const char *own_files;
    size_t own_files_length;
    /* The last match of a regular expression, whose spans point into the subject. */
    JSValue subject;
    int group_count;
    Span spans[SPAN_COUNT];
    /* What has been assigned to RegExp.input since, or undefined. */
    JSValue input;
} Corrections;

struct array_sort_context;
struct ValueSlot;

static void to_local_time(JSContext *ctx, int64_t *time, int64_t *minutes_ahead);
static double time_of_fields(JSContext *ctx, double *fields, bool is_local);
static JSValue minutes_behind_utc(JSContext *ctx, double time);
static JSValue with_zone_name(JSContext *ctx, JSValueConst date, const char *text, int length);
static JSValue parse_date(JSContext *ctx, JSValue string);
static bool are_numbers(JSContext *ctx, JSValueConst *values, int count);
static bool ends_line(int character);
static void note_match(JSContext *ctx, JSValueConst subject, uint8_t **captures,
                       const uint8_t *regexp);
static bool throw_naming_callee(JSContext *ctx);
static void define_stack(JSContext *ctx, JSValueConst error, JSValue frames, bool is_final,
                         bool is_new);
static void describe_all_rejected(JSContext *ctx, JSValueConst error);
static void sort_slots(struct array_sort_context *sort, struct ValueSlot *slots, size_t count);
static JSValue radix_text(JSContext *ctx, double number, int radix);
static void round_as_v8(JSContext *ctx, JSValue *number, const char *text, int radix);
static JSValue native_source(JSContext *ctx, JSValueConst function);
