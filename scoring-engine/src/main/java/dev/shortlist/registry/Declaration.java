package dev.shortlist.registry;

import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a definitions file says about a model, beyond its contents and its ranking.
 *
 * @param file identifies the definitions file
 * @param alias the alias that is to point at the model's version; null if the file names none
 * @param modelsOfFile the names of all the models in the file
 * @param saving defers writing the model's files until the whole definitions file has been applied; a dry run never writes them
 */
public record Declaration(String file, @Nullable String alias, Set<String> modelsOfFile, Executor saving) {}
