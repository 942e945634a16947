-- A campaign and send date have each revision once, at most one release that can be exported, and at most one that is pending.
-- Releases that already break those rules are kept, and marked as duplicates.
alter table releases add column duplicate boolean not null default false;
update releases set duplicate = true where exists (
    select 1 from releases later
    where later.id > releases.id and later.campaign = releases.campaign and later.send_date = releases.send_date
    and (later.revision = releases.revision
        or (later.state in ('ready', 'exported') and releases.state in ('ready', 'exported'))
        or (later.state = 'pending' and releases.state = 'pending')));

create unique index one_of_each_revision on releases (campaign, send_date, revision) where not duplicate;
create unique index one_cleared_release on releases (campaign, send_date) where state in ('ready', 'exported') and not duplicate;
create unique index one_pending_release on releases (campaign, send_date) where state = 'pending' and not duplicate;
