-- The definitions file that a definition or a model version came from; null if it was made in any other way.
alter table definitions add column applied_from text;
alter table model_versions add column applied_from text;
