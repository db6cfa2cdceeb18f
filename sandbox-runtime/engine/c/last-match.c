/* RegExp.$1 and the other legacy statics. A match only notes positions; a getter cuts the text. */

enum { INPUT = SPAN_COUNT, LEFT_CONTEXT, RIGHT_CONTEXT };

/* Whether the nearest JavaScript on the stack is the runtime's, which stands in for native code. */
static bool runs_own_code(JSContext *ctx)
{
    const Corrections *own = ctx->corrections;
    for (JSStackFrame *frame = ctx->rt->current_stack_frame; frame; frame = frame->prev_frame) {
        JSFunctionBytecode *function = JS_GetFunctionBytecode(frame->cur_func);
        if (!function)
            continue;
        if (__JS_AtomIsTaggedInt(function->filename))
            return false;
        JSString *file = ctx->rt->atom_array[function->filename];
        return !file->is_wide_char && file->len >= own->own_files_length &&
               !memcmp(str8(file), own->own_files, own->own_files_length);
    }
    return false;
}

static void note_match(JSContext *ctx, JSValueConst subject, uint8_t **captures,
                       const uint8_t *regexp)
{
    Corrections *own = ctx->corrections;
    if (!own || runs_own_code(ctx))
        return;
    own->group_count = lre_get_capture_count(regexp);
    for (int group = 0; group < own->group_count; group++)
        memcpy(&own->spans[min_int(group, LAST_GROUP)], &captures[2 * group], sizeof(Span));
    if (JS_VALUE_GET_PTR(own->subject) != JS_VALUE_GET_PTR(subject))
        set_value(ctx, &own->subject, js_dup(subject));
    if (!JS_IsUndefined(own->input))
        set_value(ctx, &own->input, JS_UNDEFINED);
}

static JSValue get_last_match(JSContext *ctx, JSValueConst receiver, int part)
{
    const Corrections *own = ctx->corrections;
    if (part == INPUT)
        return js_dup(JS_IsUndefined(own->input) ? own->subject : own->input);
    JSString *subject = JS_VALUE_GET_STRING(own->subject);
    const uint8_t *text = strv(subject);
    int shift = subject->is_wide_char;
    Span span = { NULL, NULL };
    if (part == LEFT_CONTEXT)
        span = (Span){ text, own->spans[0].start };
    else if (part == RIGHT_CONTEXT)
        span = (Span){ own->spans[0].end, text + ((size_t)subject->len << shift) };
    else if (part < own->group_count)
        span = own->spans[part];
    else if (part == LAST_GROUP && own->group_count > 1)
        span = own->spans[own->group_count - 1];
    if (!span.start || !span.end)
        return js_empty_string(ctx->rt);
    return js_sub_string(ctx, subject, (span.start - text) >> shift, (span.end - text) >> shift);
}

/* V8 ignores an assignment to any other than the input, in strict code too. */
static JSValue set_last_match(JSContext *ctx, JSValueConst receiver, JSValueConst value, int part)
{
    if (part != INPUT)
        return JS_UNDEFINED;
    JSValue input = JS_ToString(ctx, value);
    if (JS_IsException(input))
        return input;
    set_value(ctx, &ctx->corrections->input, input);
    return JS_UNDEFINED;
}

#define PART(name, part) JS_CGETSET_MAGIC_DEF(name, get_last_match, set_last_match, part)

static const JSCFunctionListEntry last_match_parts[] = {
    PART("input", INPUT), PART("$_", INPUT),
    PART("lastMatch", 0), PART("$&", 0),
    PART("lastParen", LAST_GROUP), PART("$+", LAST_GROUP),
    PART("leftContext", LEFT_CONTEXT), PART("$`", LEFT_CONTEXT),
    PART("rightContext", RIGHT_CONTEXT), PART("$'", RIGHT_CONTEXT),
    PART("$1", 1), PART("$2", 2), PART("$3", 3), PART("$4", 4), PART("$5", 5),
    PART("$6", 6), PART("$7", 7), PART("$8", 8), PART("$9", 9),
};

static bool define_last_match(JSContext *ctx)
{
    return !JS_SetPropertyFunctionList(ctx, ctx->regexp_ctor, last_match_parts,
                                       countof(last_match_parts));
}
