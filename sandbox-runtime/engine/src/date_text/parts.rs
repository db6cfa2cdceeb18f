//! What has been read of a date, and what it means once all is read.

/// Up to `N` numbers, in the order of the text.
pub(super) struct Numbers<const N: usize> {
    values: [i32; N],
    count: usize,
}

impl<const N: usize> Numbers<N> {
    fn new(default: i32) -> Self {
        Self { values: [default; N], count: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Gives nothing if there is no room.
    pub(super) fn push(&mut self, value: i32) -> Option<()> {
        *self.values.get_mut(self.count)? = value;
        self.count += 1;
        Some(())
    }

    pub(super) fn close(&mut self) {
        self.count = N;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub(super) sign: i32,
    pub(super) hours: i32,
    /// None while they may still follow.
    pub(super) minutes: Option<i32>,
}

impl Offset {
    pub(super) fn west(hours: i32) -> Self {
        Self { sign: -1, hours, minutes: Some(0) }
    }

    pub(super) fn is_utc(self) -> bool {
        self.hours == 0 && self.minutes == Some(0)
    }

    /// V8 counts in 32 bits, which absurd hours wrap around.
    fn seconds(self) -> Option<i32> {
        let seconds = self.hours.wrapping_mul(3600).wrapping_add(self.minutes.unwrap_or(0) * 60);
        (seconds >= 0).then(|| self.sign * seconds)
    }
}

pub(super) struct Parts {
    pub(super) date: Numbers<3>,
    pub(super) named_month: Option<i32>,
    pub(super) time: Numbers<4>,
    pub(super) half_of_day: Option<i32>,
    pub(super) offset: Option<Offset>,
}

pub(crate) struct ParsedDate {
    /// The arguments of `Date.UTC`, but with every year as it is. A day may overflow its month.
    pub(crate) fields: [i32; 7],
    /// None for a local time.
    pub(crate) offset_seconds: Option<i32>,
}

impl Parts {
    pub(super) fn new() -> Self {
        let (date, time) = (Numbers::new(1), Numbers::new(0));
        Self { date, named_month: None, time, half_of_day: None, offset: None }
    }

    /// Whether a time has begun, and this can be its next number.
    pub(super) fn continues_time(&self, value: i32) -> bool {
        matches!((self.time.count, value), (1 | 2, ..60) | (3, ..1000))
    }

    pub(super) fn finish(self, is_iso: bool) -> Option<ParsedDate> {
        let [year, month, day] = if is_iso { self.date.values } else { self.guess_date()? };
        let [mut hour, minute, second, millisecond] = self.time.values;
        if let Some(added) = self.half_of_day {
            hour = (hour <= 12).then_some(hour % 12 + added)?;
        }
        let offset_seconds = match self.offset {
            Some(offset) => Some(offset.seconds()?),
            None => None,
        };
        let fields = [year, month - 1, day, hour, minute, second, millisecond];
        matches!(
            fields,
            [_, 0..12, 1..=31, ..24, ..60, ..60, ..1000] | [_, 0..12, 1..=31, 24, 0, 0, 0]
        )
        .then_some(ParsedDate { fields, offset_seconds })
    }

    /// The year comes first if the first number cannot be a day. A missing one is 2001.
    fn guess_date(&self) -> Option<[i32; 3]> {
        let [year, month, day] = match (self.named_month, self.date.values) {
            _ if self.date.is_empty() => return None,
            (None, [month @ 1..=31, day, year]) => [year, month, day],
            (None, in_order) => in_order,
            (Some(month), [day @ 1..=31, year, _] | [year, day, _]) => [year, month, day],
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        Some([century + year, month, day])
    }
}
