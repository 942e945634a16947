-- A feed's size baseline belongs to its source, which has had at least as many rows as any of its segments has had keys.
insert into feed_sizes (feed, last_size, largest_size)
select target, max(last_size), max(largest_size) from feed_sizes join pins on holder = feed
where feed like 'segment %' and target not in (select feed from feed_sizes) group by target;

-- The runs that each release selected from, which later runs are compared with. The summary of the run's scores and
-- inputs outlives the run. It is null for earlier releases, whose runs are read while they exist.
create table released_runs (
    release_id bigint not null references releases (id) on delete cascade,
    run bigint not null,
    segment text,
    model text,
    model_version integer,
    summary text,
    primary key (release_id, run)
);
insert into released_runs (release_id, run, segment, model, model_version)
select releases.id, runs.id, segment, model, model_version
from releases join pins on holder = 'release ' || releases.id join runs on target = 'run ' || runs.id
where spec not like '%"trial":true%';

-- The name of the token that queued a run.
alter table runs add column author text;
update runs set author = (select min(actor) from audit where action = 'started' and subject = 'run ' || runs.id);
