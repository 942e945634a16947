-- The definitions file that a definition, a model version or an alias came from; null if it was made in any other way.
alter table definitions add column applied_from text;
alter table model_versions add column applied_from text;
alter table model_aliases add column applied_from text;
