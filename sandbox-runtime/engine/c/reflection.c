/* What only the engine knows of a value, for util.inspect, util.types and structuredClone.
   None of these functions runs a plugin's code. */

/* Takes `item`, which may be an exception. Frees the list if it fails. */
static JSValue with_item(JSContext *ctx, JSValue list, uint32_t index, JSValue item)
{
    if (JS_IsException(list)) {
        JS_FreeValue(ctx, item);
        return list;
    }
    if (!JS_IsException(item) && JS_DefinePropertyValueUint32(ctx, list, index, item, JS_PROP_C_W_E) >= 0)
        return list;
    JS_FreeValue(ctx, list);
    return JS_EXCEPTION;
}

static JSValue class_of(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSClassID id = JS_GetClassID(argv[0]);
    if (id == JS_INVALID_CLASS_ID)
        return js_empty_string(ctx->rt);
    /* The engine's own name for this class is Object. */
    return JS_AtomToString(ctx, id == JS_CLASS_PROXY ? JS_ATOM_Proxy : ctx->rt->class_array[id].class_name);
}

static JSValue promise_state(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    static const char *const STATES[] = { "pending", "fulfilled", "rejected" };
    JSPromiseData *promise = JS_GetOpaque2(ctx, argv[0], JS_CLASS_PROMISE);
    if (!promise)
        return JS_EXCEPTION;
    JSValue pair = with_item(ctx, JS_NewArray(ctx), 0, JS_NewString(ctx, STATES[promise->promise_state]));
    return with_item(ctx, pair, 1, js_dup(promise->promise_result));
}

static JSValue proxy_parts(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSProxyData *proxy = JS_GetOpaque2(ctx, argv[0], JS_CLASS_PROXY);
    if (!proxy)
        return JS_EXCEPTION;
    if (proxy->is_revoked)
        return JS_NULL;
    return js_create_array(ctx, 2, (JSValueConst[]){ proxy->target, proxy->handler });
}

/* Object.keys would make a string of each index, which for a large array passes the memory limit. */
static JSValue named_keys(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    if (!is_typed_array(JS_GetClassID(argv[0])))
        return JS_ThrowTypeError(ctx, "not a typed array");
    JSValue keys = JS_NewArray(ctx);
    JSShape *shape = JS_VALUE_GET_OBJ(argv[0])->shape;
    uint32_t count = 0;
    for (int at = 0; at < shape->prop_count; at++) {
        JSShapeProperty *property = &get_shape_prop(shape)[at];
        if (property->atom != JS_ATOM_NULL && (property->flags & JS_PROP_ENUMERABLE) &&
            JS_AtomGetKind(ctx, property->atom) == JS_ATOM_KIND_STRING)
            keys = with_item(ctx, keys, count++, JS_AtomToString(ctx, property->atom));
    }
    return keys;
}

/* Reads a weak collection, or what an iterator of a Map or Set has left, without moving it. */
static JSValue peek_entries(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSClassID id = JS_GetClassID(argv[0]);
    JSMapIteratorData from = { unsafe_unconst(argv[0]), JS_ITERATOR_KIND_KEY_AND_VALUE, NULL };
    if (id == JS_CLASS_MAP_ITERATOR || id == JS_CLASS_SET_ITERATOR)
        from = *(JSMapIteratorData *)JS_GetOpaque(argv[0], id);
    else if (id == JS_CLASS_WEAKSET)
        from.kind = JS_ITERATOR_KIND_KEY;
    else if (id != JS_CLASS_WEAKMAP)
        return JS_ThrowTypeError(ctx, "not a weak collection or an iterator");
    bool is_pairs = from.kind == JS_ITERATOR_KIND_KEY_AND_VALUE;
    /* Only making an object starts a collection, which could take a record from a weak list. So the
       one array is made first, the pairs are laid flat in it, and an exception ends the walk. */
    JSValue list = with_item(ctx, JS_NewArray(ctx), 0, js_bool(is_pairs));
    if (JS_IsUndefined(from.obj))
        return list;
    JSMapState *map = JS_GetOpaque(from.obj, JS_GetClassID(from.obj));
    struct list_head *link = from.cur_record ? from.cur_record->link.next : map->records.next;
    for (uint32_t count = 1; link != &map->records; link = link->next) {
        JSMapRecord *record = list_entry(link, JSMapRecord, link);
        if (record->empty)
            continue;
        if (from.kind != JS_ITERATOR_KIND_VALUE)
            list = with_item(ctx, list, count++, js_dup(record->key));
        if (from.kind != JS_ITERATOR_KIND_KEY && !JS_IsException(list))
            list = with_item(ctx, list, count++, js_dup(id == JS_CLASS_SET_ITERATOR ? record->key : record->value));
        if (JS_IsException(list))
            break;
    }
    return list;
}

JSValue vendored_engine_reflection(JSContext *ctx)
{
    static const JSCFunctionListEntry FUNCTIONS[] = {
        JS_CFUNC_DEF("classOf", 1, class_of),
        JS_CFUNC_DEF("promiseState", 1, promise_state),
        JS_CFUNC_DEF("proxyParts", 1, proxy_parts),
        JS_CFUNC_DEF("namedKeys", 1, named_keys),
        JS_CFUNC_DEF("peekEntries", 1, peek_entries),
    };
    JSValue functions = JS_NewObjectProto(ctx, JS_NULL);
    if (!JS_IsException(functions) && JS_SetPropertyFunctionList(ctx, functions, FUNCTIONS, countof(FUNCTIONS)) < 0) {
        JS_FreeValue(ctx, functions);
        return JS_EXCEPTION;
    }
    return functions;
}
