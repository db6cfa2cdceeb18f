/* Names what was called in "… is not a function" and "… is not a constructor".

   Bytecode keeps no such text. So when a call has failed, its function's instructions are read up
   to the call, with a stack of expressions in place of the stack of values. */

/* The most bytecode that is read before the call, which bounds the memory that this takes. */
#define CALLEE_WINDOW 8192
#define CALLEE_DEPTH 12

typedef enum { UNNAMED, VARIABLE, STRING, INTEGER, FIELD, ELEMENT, RESULT } ExpressionKind;

/* Expressions refer to each other by index. None is ever changed, so the index of the top one
   stands for a whole stack. Index 0 is unnamed and lies below itself. */
typedef struct Expression {
    ExpressionKind kind;
    /* An atom, an integer, or the expression in an element's brackets. */
    uint32_t detail;
    uint32_t object;
    uint32_t below;
} Expression;

typedef struct Reading {
    JSContext *ctx;
    const JSFunctionBytecode *function;
    DynBuf expressions;
    uint32_t top;
} Reading;

static Expression expression_at(const Reading *reading, uint32_t index)
{
    if (index >= reading->expressions.size / sizeof(Expression))
        return (Expression){ UNNAMED };
    return ((Expression *)reading->expressions.buf)[index];
}

static void push_expression(Reading *reading, ExpressionKind kind, uint32_t detail, uint32_t object)
{
    Expression expression = { kind, detail, object, reading->top };
    reading->top = reading->expressions.size / sizeof(Expression);
    dbuf_put(&reading->expressions, (const uint8_t *)&expression, sizeof(expression));
}

static void push_again(Reading *reading, uint32_t index)
{
    Expression expression = expression_at(reading, index);
    push_expression(reading, expression.kind, expression.detail, expression.object);
}

/* Gives the last one that it took. */
static uint32_t pop_expressions(Reading *reading, int count)
{
    uint32_t last = 0;
    while (count-- > 0) {
        last = reading->top;
        reading->top = expression_at(reading, last).below;
    }
    return last;
}

static int operand_count(const uint8_t *code)
{
    const JSOpCode *info = &short_opcode_info(*code);
    switch (info->fmt) {
    case OP_FMT_npop:
    case OP_FMT_npop_u16:
        return info->n_pop + get_u16(code + 1);
    case OP_FMT_npopx:
        return info->n_pop + *code - OP_call0;
    default:
        return info->n_pop;
    }
}

/* The variable that an instruction reads or writes, if any. */
static JSAtom variable_name(const JSFunctionBytecode *function, const uint8_t *code)
{
    const JSVarDef *arguments = function->vardefs;
    const JSVarDef *locals = arguments ? arguments + function->arg_count : NULL;
    /* Each short form comes in fours: get, put and set for the first four variables. */
    switch (short_opcode_info(*code).fmt) {
    case OP_FMT_loc:
        return locals ? locals[get_u16(code + 1)].var_name : JS_ATOM_NULL;
    case OP_FMT_loc8:
        return locals ? locals[code[1]].var_name : JS_ATOM_NULL;
    case OP_FMT_none_loc:
        return locals ? locals[(*code - OP_get_loc0) % 4].var_name : JS_ATOM_NULL;
    case OP_FMT_arg:
        return arguments ? arguments[get_u16(code + 1)].var_name : JS_ATOM_NULL;
    case OP_FMT_none_arg:
        return arguments ? arguments[(*code - OP_get_arg0) % 4].var_name : JS_ATOM_NULL;
    case OP_FMT_var_ref:
        return function->closure_var[get_u16(code + 1)].var_name;
    case OP_FMT_none_var_ref:
        return function->closure_var[(*code - OP_get_var_ref0) % 4].var_name;
    default:
        return *code == OP_get_var ? get_u32(code + 1) : JS_ATOM_NULL;
    }
}

static bool is_call(uint8_t opcode)
{
    return opcode == OP_call || opcode == OP_tail_call || opcode == OP_call_method ||
           opcode == OP_tail_call_method || opcode == OP_call_constructor || opcode == OP_apply ||
           opcode == OP_eval || (opcode >= OP_call0 && opcode <= OP_call3);
}

static bool is_construction(const uint8_t *code)
{
    return *code == OP_call_constructor || (*code == OP_apply && get_u16(code + 1) == 1);
}

/* A method lies above its object, and any other function below all else that the call takes. */
static uint32_t callee_of(Reading reading, const uint8_t *call)
{
    bool is_method = *call == OP_call_method || *call == OP_tail_call_method;
    return pop_expressions(&reading, operand_count(call) - is_method);
}

static void read_instruction(Reading *reading, const uint8_t *code)
{
    uint32_t top = reading->top, second = expression_at(reading, top).below;
    uint32_t third = expression_at(reading, second).below;
    uint32_t callee = is_call(*code) && !is_construction(code) ? callee_of(*reading, code) : 0;
    pop_expressions(reading, operand_count(code));
    switch (*code) {
    case OP_get_loc0_loc1:
        read_instruction(reading, (uint8_t[]){ OP_get_loc0 });
        read_instruction(reading, (uint8_t[]){ OP_get_loc1 });
        break;
    case OP_get_field2:
        reading->top = top;
        /* fall through */
    case OP_get_field:
        push_expression(reading, FIELD, get_u32(code + 1), top);
        break;
    case OP_get_length:
        push_expression(reading, FIELD, JS_ATOM_length, top);
        break;
    case OP_get_array_el2:
        reading->top = second;
        /* fall through */
    case OP_get_array_el:
    case OP_get_private_field:
        push_expression(reading, ELEMENT, top, second);
        break;
    case OP_get_super_value:
        push_expression(reading, ELEMENT, top, 0);
        break;
    case OP_push_atom_value:
        push_expression(reading, STRING, get_u32(code + 1), 0);
        break;
    case OP_push_i8:
        push_expression(reading, INTEGER, get_i8(code + 1), 0);
        break;
    case OP_undefined:
    case OP_null:
        push_expression(reading, VARIABLE, *code == OP_null ? JS_ATOM_null : JS_ATOM_undefined, 0);
        break;
    case OP_dup:
        reading->top = top;
        push_again(reading, top);
        break;
    case OP_swap:
        push_again(reading, top);
        push_again(reading, second);
        break;
    case OP_perm3:
        push_again(reading, second);
        push_again(reading, third);
        push_again(reading, top);
        break;
    default: {
        const JSOpCode *info = &short_opcode_info(*code);
        JSAtom variable = variable_name(reading->function, code);
        for (int pushed = 0; pushed < info->n_push; pushed++) {
            if (variable != JS_ATOM_NULL)
                push_expression(reading, VARIABLE, variable, 0);
            else if (info->fmt == OP_FMT_none_int)
                push_expression(reading, INTEGER, *code - OP_push_0, 0);
            else if (callee)
                push_expression(reading, RESULT, 0, callee);
            else
                push_expression(reading, UNNAMED, 0, 0);
        }
    }
    }
}

/* How far ahead of itself an instruction may jump, or no more than 0. */
static int jump_distance(const uint8_t *code)
{
    switch (short_opcode_info(*code).fmt) {
    case OP_FMT_label8:
        return 1 + get_i8(code + 1);
    case OP_FMT_label16:
        return 1 + get_i16(code + 1);
    case OP_FMT_label:
        return *code == OP_catch || *code == OP_gosub ? 0 : 1 + get_i32(code + 1);
    default:
        return 0;
    }
}

static bool falls_through(uint8_t opcode)
{
    return opcode != OP_goto && opcode != OP_goto8 && opcode != OP_goto16 && opcode != OP_throw &&
           opcode != OP_throw_error && opcode != OP_return && opcode != OP_return_undef &&
           opcode != OP_return_async;
}

/* Reads from `code` to `call`, and gives the expression that is called there. */
static uint32_t find_callee(Reading *reading, const uint8_t *code, const uint8_t *call)
{
    /* For each distance from the call, the stack that a jump brings there, plus one. */
    uint32_t *arrivals = js_mallocz(reading->ctx, (call - code + 1) * sizeof(uint32_t));
    if (!arrivals)
        return 0;
    for (bool is_reached = true;; code += short_opcode_info(*code).size) {
        uint32_t arrival = arrivals[call - code];
        if (arrival && !is_reached) {
            reading->top = arrival - 1;
        } else if (arrival && reading->top != arrival - 1) {
            /* Two branches meet, each with its own value. */
            pop_expressions(reading, 1);
            push_expression(reading, UNNAMED, 0, 0);
        }
        if (code == call)
            break;
        read_instruction(reading, code);
        int distance = jump_distance(code);
        if (distance > 0 && distance <= call - code)
            arrivals[call - code - distance] = reading->top + 1;
        is_reached = falls_through(*code);
    }
    js_free(reading->ctx, arrivals);
    return callee_of(*reading, call);
}

static void write_atom(JSContext *ctx, DynBuf *text, const char *before, JSAtom atom,
                       const char *after)
{
    const char *name = JS_AtomToCString(ctx, atom);
    dbuf_printf(text, "%s%s%s", before, name ? name : "", after);
    JS_FreeCString(ctx, name);
}

static void write_expression(const Reading *reading, DynBuf *text, uint32_t index, int depth)
{
    Expression expression = expression_at(reading, depth < CALLEE_DEPTH ? index : 0);
    if (expression.kind >= FIELD)
        write_expression(reading, text, expression.object, depth + 1);
    switch (expression.kind) {
    case UNNAMED:
        dbuf_putstr(text, "(intermediate value)");
        break;
    case VARIABLE:
        write_atom(reading->ctx, text, "", expression.detail, "");
        break;
    case STRING:
        write_atom(reading->ctx, text, "\"", expression.detail, "\"");
        break;
    case INTEGER:
        dbuf_printf(text, "%d", (int)expression.detail);
        break;
    case FIELD:
        write_atom(reading->ctx, text, ".", expression.detail, "");
        break;
    case ELEMENT: {
        Expression key = expression_at(reading, expression.detail);
        if (key.kind == STRING) {
            write_atom(reading->ctx, text, ".", key.detail, "");
            break;
        }
        dbuf_putc(text, '[');
        write_expression(reading, text, expression.detail, depth + 1);
        dbuf_putc(text, ']');
        break;
    }
    case RESULT:
        dbuf_putstr(text, "(...)");
    }
}

/* Throws and gives true if the failure is that of a call in JavaScript, not in a built-in. */
static bool throw_naming_callee(JSContext *ctx)
{
    const JSStackFrame *frame = ctx->rt->current_stack_frame;
    if (!ctx->corrections || !frame)
        return false;
    const JSFunctionBytecode *function = JS_GetFunctionBytecode(frame->cur_func);
    if (!function || !frame->cur_pc)
        return false;
    const uint8_t *start = function->byte_code_buf, *call = start;
    for (const uint8_t *code = start; code < frame->cur_pc; code += short_opcode_info(*code).size) {
        if (frame->cur_pc - code > CALLEE_WINDOW)
            start = code;
        call = code;
    }
    if (!is_call(*call))
        return false;

    Reading reading = { ctx, function };
    DynBuf text;
    js_dbuf_init(ctx, &reading.expressions);
    js_dbuf_init(ctx, &text);
    push_expression(&reading, UNNAMED, 0, 0);
    write_expression(&reading, &text, find_callee(&reading, start, call), 0);
    dbuf_printf(&text, " is not a %s%c", is_construction(call) ? "constructor" : "function", 0);
    bool has_text = !dbuf_error(&text);
    if (has_text)
        JS_Throw(ctx, JS_MakeError2(ctx, JS_TYPE_ERROR, true, (char *)text.buf));
    dbuf_free(&text);
    dbuf_free(&reading.expressions);
    return has_text;
}
