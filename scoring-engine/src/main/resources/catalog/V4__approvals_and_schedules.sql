-- Who made each release; and if it needs approval, its status and a document with the decision.
alter table releases add column author text;
alter table releases add column approval_status text;
alter table releases add column approval text;
update releases set author =
    (select min(actor) from audit where action = 'released' and subject = 'release ' || releases.id);

-- When its list was first written to a file or a table, and not only downloaded.
alter table releases add column written_at bigint;

-- The source of the layout in which they had no row; null if a consent rule withheld them.
alter table withholdings add column missing_from text;

-- Those of a release whose message came back. The document names the files that hold their keys.
-- not_withheld counts those whom no export had left out already.
create table bounces (
    release_id bigint not null references releases (id) on delete cascade,
    number integer not null,
    loaded_at bigint not null,
    not_withheld bigint not null,
    document text not null,
    primary key (release_id, number)
);

-- Since when each campaign has had its schedule's times. A time before that was not missed.
create table schedules (
    campaign text primary key,
    cron text not null,
    zone text not null,
    since bigint not null
);

-- One time of a schedule. "due" is a date and a time on the clocks of its zone, so a repeated hour fires once.
create table firings (
    id ${serial},
    campaign text not null,
    due text not null,
    zone text not null,
    status text not null,
    attempts integer not null default 0,
    release_id bigint,
    error text,
    changed_at bigint not null,
    unique (campaign, due)
);
create index firings_by_status on firings (status);

-- What is still to be posted to a campaign's webhook.
create table notifications (
    id ${serial},
    campaign text not null,
    document text not null,
    attempts integer not null default 0,
    created_at bigint not null,
    due_at bigint not null
);

-- A holdout report has no one release for its subject, which is 0.
create table holdout_reports (
    id ${serial},
    subject bigint not null,
    created_at bigint not null,
    document text not null
);
