/* Array.prototype.sort with a comparator, which src/sort.rs asks the questions that V8 asks. */

typedef struct SlotOrder {
    struct array_sort_context *sort;
    const ValueSlot *slots;
} SlotOrder;

static bool is_slot_less(void *state, uint32_t left, uint32_t right)
{
    const SlotOrder *order = state;
    struct array_sort_context *sort = order->sort;
    if (sort->exception)
        return false;
    JSValueConst pair[] = { order->slots[left].val, order->slots[right].val };
    JSValue answer = JS_Call(sort->ctx, sort->method, JS_UNDEFINED, 2, pair);
    double sign;
    sort->exception = JS_IsException(answer) || JS_ToFloat64Free(sort->ctx, &sign, answer);
    return !sort->exception && sign < 0;
}

/* Moves the slot at order[i] to i, one cycle at a time. */
static void permute_slots(ValueSlot *slots, uint32_t *order, size_t count)
{
    for (uint32_t first = 0; first < count; first++) {
        ValueSlot displaced = slots[first];
        uint32_t to = first;
        for (uint32_t from; (from = order[to]) != first; to = from) {
            slots[to] = slots[from];
            order[to] = to;
        }
        slots[to] = displaced;
        order[to] = to;
    }
}

static void sort_slots(struct array_sort_context *sort, ValueSlot *slots, size_t count)
{
    if (count < 2)
        return;
    uint32_t *order = js_mallocz(sort->ctx, 2 * count * sizeof(uint32_t));
    if (!order) {
        sort->exception = true;
        return;
    }
    SlotOrder state = { sort, slots };
    sort->ctx->corrections->hooks->sort(order, order + count, count, is_slot_less, &state);
    permute_slots(slots, order, count);
    js_free(sort->ctx, order);
}
