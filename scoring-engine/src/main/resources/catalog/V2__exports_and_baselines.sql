-- When a release's list first left. The audit log knows that for the releases made so far.
alter table releases add column exported_at bigint;
update releases set exported_at =
    (select min(logged_at) from audit where action = 'downloaded' and subject = 'release ' || releases.id);

-- False until ReleaseMigration has written the decision table of a release of version 0.1.0.
alter table releases add column has_decisions boolean not null default false;

-- Row numbers are no customers. A run without a key calls its first column "row", and may have been pruned since.
update releases set entity = 'row of ' || coalesce(
    (select target from pins where holder = 'release ' || releases.id and target like 'run %'), 'release ' || id)
where document like '%"contacts":{"fields":[{"name":"row","type":"integer"%'
    and not exists (select 1 from runs where lower(spec) like '%"key":"row"%')
    and not exists (select 1 from definitions where lower(definitions.document) like '%"key":"row"%');

-- Those whom an export left out of a release. The document names the files that hold their keys.
create table withholdings (
    release_id bigint not null references releases (id) on delete cascade,
    number integer not null,
    after_export boolean not null,
    withheld_at bigint not null,
    document text not null,
    primary key (release_id, number)
);

-- How large a feed was when it last passed its checks, and at its largest. A feed is written like "segment opted-out".
create table feed_sizes (
    feed text primary key,
    last_size bigint not null,
    largest_size bigint not null
);

-- The last attempt to score that failed before it had a run.
create table failed_starts (
    segment text not null,
    model text not null,
    model_version integer not null,
    as_of bigint not null,
    primary key (segment, model, model_version)
);

-- Who sent each uploaded file, and for which source.
create table uploads (
    file text primary key,
    source text not null,
    uploader text not null
);
