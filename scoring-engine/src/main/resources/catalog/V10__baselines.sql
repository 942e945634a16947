-- A feed's size baseline belongs to its source, which has had at least as many rows as any of its segments has had keys.
insert into feed_sizes (feed, last_size, largest_size)
select target, max(last_size), max(largest_size) from feed_sizes join pins on holder = feed
where feed like 'segment %' and target not in (select feed from feed_sizes) group by target;
