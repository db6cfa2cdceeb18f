/* error.stack as an own property that starts with the name and the message. Node reads those when
   the stack is first asked for, so a name that a constructor sets is in it. */

#define HIDDEN (JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE)

/* An accessor's data: the frames until they have their heading, and then the whole text. */
enum { STACK_TEXT, STACK_HAS_HEADING, STACK_DATA_COUNT };

static JSValueConst owner_of_stack(JSValueConst receiver)
{
    for (JSObject *object = JS_VALUE_GET_OBJ(receiver); object; object = object->shape->proto) {
        if (find_own_property1(object, JS_ATOM_stack))
            return JS_MKPTR(JS_TAG_OBJECT, object);
    }
    return receiver;
}

static JSValue read_stack(JSContext *ctx, JSValueConst receiver, JSValue *data)
{
    if (JS_VALUE_GET_BOOL(data[STACK_HAS_HEADING]))
        return js_dup(data[STACK_TEXT]);
    /* Getters run here, and may drop the owner or read the stack themselves. */
    JSValue owner = js_dup(owner_of_stack(receiver));
    JSValue frames = js_dup(data[STACK_TEXT]);
    JSValue text = js_error_toString(ctx, owner, 0, NULL);
    /* The engine ends each frame with a newline, and V8 starts each with one. */
    JSString *lines = JS_VALUE_GET_STRING(frames);
    if (!JS_IsException(text) && lines->len > 0) {
        text = JS_ConcatString(ctx, JS_ConcatString3(ctx, "", text, "\n"),
                               js_sub_string(ctx, lines, 0, lines->len - 1));
    }
    JS_FreeValue(ctx, frames);
    JS_FreeValue(ctx, owner);
    if (!JS_IsException(text)) {
        set_value(ctx, &data[STACK_TEXT], js_dup(text));
        data[STACK_HAS_HEADING] = JS_TRUE;
    }
    return text;
}

/* It is both the getter and the setter. */
static JSValue access_stack(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                            int magic, JSValueConst *data)
{
    if (!JS_IsObject(receiver))
        return JS_UNDEFINED;
    if (argc == 0)
        return read_stack(ctx, receiver, (JSValue *)data);
    bool is_inherited = !js_same_value(ctx, receiver, owner_of_stack(receiver));
    int flags = is_inherited ? JS_PROP_C_W_E : HIDDEN;
    return JS_DefinePropertyValue(ctx, receiver, JS_ATOM_stack, js_dup(argv[0]), flags) < 0
               ? JS_EXCEPTION
               : JS_UNDEFINED;
}

/* V8 gives an error its stack before its other properties. */
static void move_behind_stack(JSContext *ctx, JSValueConst error, JSAtom name)
{
    JSProperty *property;
    JSShapeProperty *shape = find_own_property(&property, JS_VALUE_GET_OBJ(error), name);
    if (!shape || shape->flags != HIDDEN || !JS_VALUE_GET_OBJ(error)->extensible)
        return;
    JSValue value = js_dup(property->u.value);
    JS_DeleteProperty(ctx, error, name, 0);
    JS_DefinePropertyValue(ctx, error, name, value, HIDDEN);
}

/* Takes the frames. They are final when Error.prepareStackTrace made them. */
static void define_stack(JSContext *ctx, JSValueConst error, JSValue frames, bool is_final,
                         bool is_new)
{
    if (is_final || JS_VALUE_GET_TAG(frames) != JS_TAG_STRING) {
        JS_DefinePropertyValue(ctx, error, JS_ATOM_stack, frames, HIDDEN);
    } else {
        JSValueConst data[STACK_DATA_COUNT] = { frames, JS_FALSE };
        JSValue accessor = JS_NewCFunctionData(ctx, access_stack, 0, 0, STACK_DATA_COUNT, data);
        JS_FreeValue(ctx, frames);
        if (JS_IsException(accessor))
            return;
        JS_DefinePropertyGetSet(ctx, error, JS_ATOM_stack, js_dup(accessor), accessor,
                                JS_PROP_CONFIGURABLE);
    }
    if (is_new && JS_IsError(error)) {
        /* With this set, the engine does not bring a deleted stack back at the next throw. */
        JS_VALUE_GET_OBJ(error)->u.object_data = JS_NULL;
        move_behind_stack(ctx, error, JS_ATOM_message);
        move_behind_stack(ctx, error, JS_ATOM_cause);
        move_behind_stack(ctx, error, JS_ATOM_errors);
    }
}

/* QuickJS gives the error of Promise.any neither a message nor a stack. */
static void describe_all_rejected(JSContext *ctx, JSValueConst error)
{
    JSValue message = JS_NewString(ctx, "All promises were rejected");
    if (JS_IsException(message))
        return;
    JS_DefinePropertyValue(ctx, error, JS_ATOM_message, message, HIDDEN);
    build_backtrace(ctx, error, JS_UNDEFINED, NULL, 0, 0, 0);
}

static bool remove_inherited_stack(JSContext *ctx)
{
    return JS_DeleteProperty(ctx, ctx->class_proto[JS_CLASS_ERROR], JS_ATOM_stack, 0) > 0;
}
