-- A release's state is one of pending, ready, exported, rejected, cancelled and superseded.
alter table releases add column state text not null default 'ready';
update releases set state = case
    when approval_status = 'REJECTED' then 'rejected'
    when cancelled and (replaced_by is null or approval_status = 'PENDING') then 'cancelled'
    when cancelled then 'superseded'
    when approval_status = 'PENDING' then 'pending'
    when exported_at is not null then 'exported'
    else 'ready' end;

-- An exported release stands until its revision is approved. Otherwise rejecting that revision would lose its contacts.
with recursive revised (id) as (
    select id from releases where state = 'pending'
    union select releases.id from releases join revised on releases.replaced_by = revised.id)
update releases set state = 'exported', replaced_by = null where id in (
    select max(id) from releases where exported_at is not null and id in (select id from revised) group by campaign, send_date);

create index releases_by_campaign on releases (campaign, send_date);

-- For a revision, the last export of the revised release that its author, with --confirm, declared as never sent.
alter table releases add column confirmed_export bigint not null default 0;

-- Every list of customers that has left. No row is ever deleted. The subject is written like "release 3".
-- The status is running, done, partial or failed. The destination is null for a download.
-- to_resume marks an export that a crash interrupted, until it has been written again or given up.
create table exports (
    id ${serial},
    subject text not null,
    actor text not null,
    exported_at bigint not null,
    export_day text not null,
    destination text,
    row_count bigint not null,
    checksum text,
    detail text not null,
    contents text not null,
    status text not null,
    to_resume boolean not null default false,
    lease_holder text,
    lease_until bigint
);
create index exports_by_subject on exports (subject);
create index exports_by_status on exports (status);

-- When an admin last had a failed firing tried again.
alter table firings add column retried_at bigint;

-- The requests of jobs that are still queued.
update jobs set work = replace(work, '"revise":', '"unsent":"NOT_GIVEN","revise":');
update jobs set work = replace(replace(work, '"trust":"CHECKED"', '"confirmation":"NOT_GIVEN"'), '"trust":"CONFIRMED"', '"confirmation":"GIVEN"');
