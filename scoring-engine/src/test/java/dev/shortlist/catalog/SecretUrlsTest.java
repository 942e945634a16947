package dev.shortlist.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretUrlsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdbc:sqlserver://dwh:1433;databaseName=crm; password=hunter2 | true  | jdbc:sqlserver://dwh:1433?...
        jdbc:mysql://dwh/crm?password1=hunter2                       | true  | jdbc:mysql://dwh/crm?...
        jdbc:teradata://dwh/PASSWORD=hunter2,USER=a                  | true  | jdbc:teradata://dwh?...
        jdbc:db2://dwh:50000/crm:password=hunter2;                   | true  | jdbc:db2://dwh:50000/crm?...
        jdbc:athena://SecretAccessKey=hunter2;Region=x               | true  | jdbc:athena:/?...
        jdbc:snowflake://dwh/?private_key_base64=hunter2             | true  | jdbc:snowflake://dwh/?...
        jdbc:other://dwh/crm?apiKey=hunter2                          | true  | jdbc:other://dwh/crm?...
        jdbc:postgresql://user:hun/ter2@dwh/crm                      | true  | jdbc:postgresql://dwh/crm?...
        jdbc:postgresql://user:hun?t@er2@dwh/crm                     | true  | jdbc:postgresql://dwh/crm?...
        jdbc:oracle:thin:user/hunter2@dwh:1521/crm                   | true  | jdbc:oracle:thin:@dwh:1521/crm?...
        jdbc:other://dwh/crm?sesame=hunter2                          | false | jdbc:other://dwh/crm?...
        jdbc:postgresql://dwh:5432/crm?user=a@b&sslkey=/k            | false | jdbc:postgresql://dwh:5432/crm?...
        jdbc:mysql://dwh/crm?allowPublicKeyRetrieval=true            | false | jdbc:mysql://dwh/crm?...
        jdbc:snowflake://dwh/?private_key_file=/k                    | false | jdbc:snowflake://dwh/?...
        jdbc:postgresql://[::1]:5432,other/crm                       | false | jdbc:postgresql://[::1]:5432,other/crm
        jdbc:sqlite:/my data/crm.db                                  | false | jdbc:sqlite:/my data/crm.db
        https://hooks.example.com/services/hunter2                   | false | https://hooks.example.com/...
        """)
    void onlyTheHostAndDatabaseAreShown(String url, boolean refused, String shown) {
        assertThat(SecretUrls.holdsSecret(url)).isEqualTo(refused);
        assertThat(SecretUrls.shown(url)).isEqualTo(shown);
        assertThat(SecretUrls.restored(shown, url)).isEqualTo(url);
        assertThat(SecretUrls.hideIn("Unable to parse URL " + url, url)).doesNotContain("hun");
    }

    @Test
    void aShownUrlRestoresOnlyTheOneThatItStandsFor() {
        assertThatThrownBy(() ->
                        SecretUrls.restored("jdbc:other://elsewhere/crm?...", "jdbc:other://dwh/crm?sesame=hunter2"))
                .hasMessageContaining("whole URL");
    }

    @Test
    void aSecretIsHiddenAlsoWhereADriverTakesItForPartOfAName() {
        assertThat(SecretUrls.hideIn("app:hunter2@db: unknown host", "jdbc:postgresql://app:hunter2@db:5432/cat"))
                .isEqualTo("****db: unknown host");
        assertThat(SecretUrls.hideIn("no database cat&sesame=hunter2", "jdbc:postgresql://db/cat&sesame=hunter2"))
                .isEqualTo("no database cat&****");
    }
}
