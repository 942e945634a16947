-- The work that servers have accepted. Status is queued, running or ended.
create table jobs (
    id ${serial},
    lane text not null,
    status text not null,
    caller text not null,
    work text not null,
    queued_at bigint not null,
    lease_holder text,
    lease_until bigint,
    ended_at bigint,
    outcome text
);
create index jobs_by_status on jobs (status, lane);

insert into jobs (lane, status, caller, work, queued_at)
select 'RUNS', 'queued', '{"name":"upgrade","role":"ADMIN","channel":"REST"}', '{"kind":"score","runs":[' || id || ']}', as_of
from runs where status = 'queued' order by id;
