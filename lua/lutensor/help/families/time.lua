-- lutensor.help.catalog describes the form of this text.
return [==[
# Time columns
A time column `t` has an instant or a gap in each row, to the microsecond, and one zone for all.
`t[i]` is a string in ISO 8601, or nil. `t - u` gives the seconds between two times, and `t + s` and
`t - s` move a time by seconds. Parts such as `t:hour()` are `float64`, in the column's zone, with
NaN for a gap. A gap is false in every test but `ne`.
- u (Time|string)
- zone (string): A name in the tz database, such as `"Europe/Oslo"`.

@ T.time(values, {format, zone, unit}) -> Time
A time column from text or numbers. Text may be ISO 8601, `2024/03/05`, `5 Mar 2024`,
`March 5, 2024` or `05.03.2024`, with or without a time of day. `03/05/2024` is read if some row
shows whether the day or the month is first. A row that is no date is an error.
- values (Text|Tensor|Time|table)
- format (string): How the text is written, as for `strptime`, such as `"%d/%m/%y %H:%M"`.
- zone (string): The column's zone, by default `"UTC"`. Text with no offset is a local time there.
  One that the clocks skip is an error, and one that they repeat is the first.
- unit ("s"|"ms"|"us"|"ns"): What numbers count from 1970; by default, seconds.
> T.time({"5 Mar 2024 2:30 PM"}, {zone = "Europe/Oslo"})[1] --> "2024-03-05T14:30:00+01:00"
> T.time{86400}[1] --> "1970-01-02T00:00:00Z"

@ t.dtype -> "time"
Always `"time"`, for a time column.
> T.time{0}.dtype --> "time"

@ t.zone -> string
The name of a time column's zone.
> T.time{0}.zone --> "UTC"

@ t:year()
The year of each time.
> T.time{"2024-03-05 14:30:09"}:year() --> {2024}

@ t:month()
The month of each time, from 1 to 12.
> T.time{"2024-03-05 14:30:09"}:month() --> {3}

@ t:day()
The day of the month of each time.
> T.time{"2024-03-05 14:30:09"}:day() --> {5}

@ t:hour()
The hour of each time, from 0 to 23.
> T.time{"2024-03-05 14:30:09"}:hour() --> {14}

@ t:minute()
The minute of each time.
> T.time{"2024-03-05 14:30:09"}:minute() --> {30}

@ t:second()
The second of each time, within its minute.
> T.time{"2024-03-05 14:30:09"}:second() --> {9}

@ t:weekday()
The day of the week of each time. Monday is 1, and Sunday is 7.
> T.time{"2024-03-05 14:30:09"}:weekday() --> {2}

@ t:yearday()
The day of the year of each time, from 1.
> T.time{"2024-03-05 14:30:09"}:yearday() --> {65}

@ t:week()
The ISO week of each time, from 1 to 53.
> T.time{"2024-03-05 14:30:09"}:week() --> {10}

@ t:seconds()
The seconds from the start of 1970 in UTC to each time.
> T.time{"1970-01-01 00:01:30"}:seconds() --> {90}

@ t:floor(unit) -> Time
The start of the year, month, week, day, hour or minute that each time is in. Weeks start on Monday.
- unit ("year"|"month"|"week"|"day"|"hour"|"minute")
> T.time{"2024-03-05 14:30"}:floor "month"[1] --> "2024-03-01T00:00:00Z"

@ t:in_zone(zone) -> Time
The same instants, in another zone.
> T.time{"2024-03-05 14:30"}:in_zone "Asia/Tokyo":hour() --> {23}

@ t:lt(u)
A bool vector: whether each time is before `u`.
> T.time{"2024-03-04", "2024-03-05"}:lt "2024-03-05" --> {true, false}

@ t:le(u)
A bool vector: whether each time is at or before `u`.
> T.time{"2024-03-04", "2024-03-05"}:le "2024-03-05" --> {true, true}

@ t:gt(u)
A bool vector: whether each time is after `u`.
> T.time{"2024-03-04", "2024-03-05"}:gt "2024-03-05" --> {false, false}

@ t:ge(u)
A bool vector: whether each time is at or after `u`.
> T.time{"2024-03-04", "2024-03-05"}:ge "2024-03-05" --> {false, true}

@ t:eq(u)
A bool vector: whether each time is the same instant as `u`.
> T.time{"2024-03-04", "2024-03-05"}:eq "2024-03-05" --> {false, true}

@ t:ne(u)
A bool vector: whether each time is another instant than `u`.
> T.time{"2024-03-04", "2024-03-05"}:ne "2024-03-05" --> {true, false}

@ t:missing()
A bool vector: whether each row of a time column is a gap.
> T.time{"2024-03-05", ""}:missing() --> {false, true}

@ t:fill_missing(u) -> Time
A time column with its gaps filled by one time, or from another column.
> T.time{"2024-03-05", ""}:fill_missing "2000-01-01":year() --> {2024, 2000}

@ t:min() -> string?
The earliest time, or nil if there is none.
> T.time{"2024-03-05", "2023-12-31"}:min() --> "2023-12-31T00:00:00Z"

@ t:max() -> string?
The latest time, or nil if there is none.
> T.time{"2024-03-05", "2023-12-31"}:max() --> "2024-03-05T00:00:00Z"

@ t:format([format]) -> Text
A text column of the times, written as `strftime` would in English, or by default in ISO 8601.
- format (string)
> T.time{"2024-03-05"}:format "%d %b %Y"[1] --> "05 Mar 2024"

@ t:totable({missing}) -> string[]
The rows of a time column, as a list of strings in ISO 8601.
- missing (any): What fills a gap. Without it, a gap is an error.
> T.time{0}:totable() --> {"1970-01-01T00:00:00Z"}
]==]
