/* Roles, long form, folded columns, proximities and totals, from the text of small files. */
#include "core/proximities.h"
#include "core/text.h"
#include "core/totals.h"
#include "manyway/io.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

/* Each way of reading writes here what it found. */
static FILE *digest;

static void print_labels(mw_labels labels)
{
    for (size_t i = 0; i < labels.count; i++)
        fprintf(digest, "%s%s", labels.text[i], i + 1 < labels.count ? "," : " ");
}

static mw_status as_counts(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, NULL, &frame));
    print_labels(frame.labels);
    print_labels(frame.variable_names);
    return mw_refuse_totals(run, &frame);
}

static mw_status as_tensor(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_tensor x;
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){.min_modes = 3}, &x));
    for (int m = 0; m < x.n_modes; m++)
        print_labels(x.modes[m].labels);
    for (size_t cell = 0; cell < x.n_cells; cell++)
        fprintf(digest, "%g;", x.values[cell]);
    return MW_OK;
}

static mw_status as_proximities(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_proximities p;
    MW_TRY(mw_read_proximities(run, data, &(mw_proximity_rules){.takes_stack = true}, &p));
    print_labels(p.objects.labels);
    const size_t n = p.n_objects;
    for (size_t cell = 0; cell < p.n_sources * n * n; cell++) {
        const size_t s = cell / n / n, i = cell / n % n, j = cell % n;
        if (j < i && p.values[cell] == p.values[(s * n + j) * n + i])
            fprintf(digest, "%g;", p.values[cell]);
    }
    return MW_OK;
}

static const mw_action COUNTS = {as_counts, MW_TAKES_TABLE, .abilities = MW_READS_COUNTS};
static const mw_action TENSOR = {as_tensor, MW_TAKES_ARRAY, .abilities = MW_HANDLES_MISSING};
static const mw_action PROXIMITIES = {as_proximities, .forms = MW_TAKES_PROXIMITIES};

/* `expected` is the whole digest, or part of the message. */
static void expect(mw_action action, mw_common_options options, const char *text,
                   const char *expected)
{
    const int file = memfd_create("input", 0);
    char path[32], found[MW_MESSAGE_SIZE] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    digest = fmemopen(found, sizeof found, "w");
    action.options_size = sizeof options;
    mw_data *data = NULL;
    mw_result *result = NULL;
    mw_error error = {""};
    if (mw_read(path, &(mw_read_request){.action = &action, .options = &options}, &data, &error) ==
        MW_OK)
        mw_fit(&(mw_method){"test", .fit = action}, data, &options, NULL, &result, &error);
    fclose(digest);
    close(file);
    const bool is_right =
        result ? strcmp(found, expected) == 0 : strstr(error.message, expected) != NULL;
    mw_result_free(result);
    mw_data_free(data);
    if (!is_right)
        fail_msg("\n%s\ngave \"%s\" %s\nand not \"%s\"", text, found, error.message, expected);
}

#define WITH(...) ((mw_common_options){.seed = 1, __VA_ARGS__})

static void roles(void **state)
{
    (void)state;
    expect(COUNTS, WITH(), "name,kind,x,y\na,u,1,5\nb,v,2,3\n", "a,b x,y ");
    expect(COUNTS, WITH(), "ID,x,y\n17,1,5\n12,2,3\n", "17,12 x,y ");
    expect(COUNTS, WITH(), "age,x\n17,1\n12,2\n", "1,2 age,x ");
    expect(COUNTS, WITH(), ",name,x\n0,a,1\n1,b,2\n", "a,b x ");
    expect(COUNTS, WITH(), "no,x\n11,1\n12,2\n12b,7\n", "11,12,12b x ");
    expect(COUNTS, WITH(.id = "Y", .columns = "q*"), "q1,q2,x,y\n4,2,3,007\n", "007 q1,q2 ");
    expect(COUNTS, WITH(), "n,x,wgt\na,1,.5\nb,2,1.5\n", "looks like a survey weight");
    const char *stray = "n,x,y\na,1,5\nb,2,3\nc,7,oops\n";
    expect(COUNTS, WITH(), stray, "line 4, column \"y\": \"oops\" is not a number");
    expect(COUNTS, WITH(.drop = "y"), stray, "a,b,c x ");
}

static void where(void **state)
{
    (void)state;
    const char *text = "age,land,day\n17,DE,31.01.2024\n30,AT,01.02.2024\n40,FR,02.02.2024\n,DE,\n";
    expect(COUNTS, WITH(.where = "land=de|AT,age>=18"), text, "2 age ");
    expect(COUNTS, WITH(.where = "day>=2024-02-01"), text, "2,3 age ");
    expect(COUNTS, WITH(.where = "land=UK"), text, "no row has \"UK\"");
    expect(COUNTS, WITH(.where = "day>2024-01-01"), "x,day\n5,01/02/2024\n", "could be swapped");
}

static void totals(void **state)
{
    (void)state;
    const char *text = ",x,y,n\na,10,20,30\nboth,40,25,65\nb,30,5,35\n";
    expect(COUNTS, WITH(), text, "line 3: the row \"both\" is the total");
    expect(COUNTS, WITH(.where = "!=both"), text, "the column \"n\" is the total");
    expect(COUNTS, WITH(.where = "!=both", .drop = "n"), text, "a,b x,y ");
    expect(COUNTS, WITH(.keep_totals = true), text, "a,both,b x,y,n ");
}

static void arrays(void **state)
{
    (void)state;
    const char *array = "p,q S1,S2 mad,sad 1;2;3;4;5;6;7;8;";
    const mw_common_options split = WITH(.split_columns = "situation,response");
    expect(TENSOR, WITH(),
           "a,b,c,v\nq,S2,sad,8\np,S1,mad,1\np,S1,sad,2\nq,S1,mad,5\np,S2,mad,3\np,S2,sad,4\n"
           "q,S1,sad,6\nq,S2,mad,7\n",
           array);
    expect(TENSOR, split, "id,S2_sad,S1_mad,S1_sad,S2_mad\nq,8,5,6,7\np,4,1,2,3\n", array);
    expect(TENSOR, split, "id,S1.mad,S1.sad,S2.mad,S2.sad\np,1,2,3,4\nq,5,6,7,8\n", array);
    expect(TENSOR, split, ",S1,,S2,\nid,mad,sad,mad,sad\np,1,2,3,4\nq,5,6,7,8\n", array);
    expect(TENSOR, split, "id,S1,S1,S2,S2\n,mad,sad,mad,sad\np,1,2,3,4\nq,5,6,7,8\n", array);
    expect(TENSOR, split, ",S1,,S2,\nid,1,2,1,2\np,5,6,7,8\n", "p S1,S2 1,2 5;6;7;8;");
    expect(TENSOR, split, ",a_b,,c,\nid,d,e_f,d,e_f\np,5,6,7,8\n", "p a_b,c d,e_f 5;6;7;8;");
    expect(TENSOR, split, "id,a_d,a_e_f,c_d,c_e_f\np,5,6,7,8\n", "p a,c d,e_f 5;6;7;8;");
    expect(TENSOR, split, "id,S1_mad,age\np,1,2\n", "cannot cut the column name \"age\"");
    expect(TENSOR, split, "id,S1_mad,S2_sad\np,1,2\n", "only 2 of the 4 combinations");
    const char *sparse = "a,b,c,v\np,S1,1.10,3\nq,S1,1.1,4\n";
    expect(TENSOR, WITH(), sparse, "--absent zero or --absent missing");
    expect(TENSOR, WITH(.absent = MW_ABSENT_MISSING), sparse, "p,q S1 1.1,1.10 nan;3;4;nan;");
    expect(TENSOR, WITH(), "a,b,c,v\np,S,x,3\np,S,x,4\n", "is repeated from line 2");
}

static void proximities_in_every_form(void **state)
{
    (void)state;
    static const char *const labelled[] = {
        ",A,B,C,D\nA,0,1,2,6\nB,1,0,3,5\nC,2,3,0,4\nD,6,5,4,0\n",
        "id,d,a,b,c\nA,6,0,1,2\nB,5,1,0,3\nC,4,2,3,0\nD,0,6,5,4\n",
        "A,B,C,D\n0,1,2,6\n1,0,3,5\n2,3,0,4\n6,5,4,0\n",
        ",A,B,C,D\nA,0,,,\nB,1,0,,\nC,2,3,0,\nD,6,5,4,0\n",
        ",A,B,C,D\nA,,,,\nB,1,,,\nC,2,3,,\nD,6,5,4,\n",
        ",A,B,C,D\nA,0,1,2,6\nB,,0,3,5\nC,,,0,4\nD,,,,0\n",
        ",A,B,C,D\nA,,1,2,6\nB,,,3,5\nC,,,,4\nD,,,,\n",
        ",B,C,D\nA,1,2,6\nB,,3,5\nC,,,4\n",
        ",A,B,C,D\nA,0\nB,1,0\nC,2,3,0\nD,6,5,4,0\n",
        ",A,B,C,D\nA\nB,1\nC,2,3\nD,6,5,4\n",
        ",A,B,C,D\nA,0,1,2,6\nB,0,3,5\nC,0,4\nD,0\n",
        "  A B C\nB 1\nC 2 3\nD 6 5 4\n",
        "A B C D\nA 0\nB 1 0\nC 2 3 0\nD 6 5 4 0\n",
        "A B C D\n0\n1 0\n2 3 0\n6 5 4 0\n",
        "A B C D\n1\n2 3\n6 5 4\n",
        "A 0\nB 1 0\nC 2 3 0\nD 6 5 4 0\n",
        "Distances\nA;0\nB;1;0\nC;2;3;0\nD;6;5;4;0\n",
        "A\nB\t1\nC\t2\t3\nD\t6\t5\t4\n",
        "from,to,d\nC,D,4\nA,B,1\nC,A,2\nB,C,3\nA,D,6\nB,D,5\n",
        "C D 4\nA B 1\nC A 2\nB C 3\nA D 6\nB D 5\n",
        "who,a,b,d\nx,C,D,4\nx,A,B,1\nx,A,C,2\nx,B,C,3\nx,A,D,6\nx,B,D,5\n",
    };
    static const char *const numbered[] = {
        "0 1 2 6\n1 0 3 5\n2 3 0 4\n6 5 4 0\n",
        "0\n1 0\n2 3 0\n6 5 4 0\n",
        "1\n2 3\n6 5 4\n",
        "1,,\n2,3,\n6,5,4\n",
        "1 2 6\n3 5\n4\n",
        "0 1 2 6\n0 3 5\n0 4\n0\n",
        ",1,2,3,4\n1,0,1,2,6\n2,1,0,3,5\n3,2,3,0,4\n4,6,5,4,0\n",
        "i,j,d\n1,2,1\n1,3,2\n2,3,3\n1,4,6\n2,4,5\n3,4,4\n",
        "1 2 1\n1 3 2\n2 3 3\n1 4 6\n2 4 5\n3 4 4\n",
    };
    const mw_common_options unlike = WITH(.proximity = MW_DISSIMILARITY);
    for (size_t i = 0; i < MW_COUNT(labelled); i++)
        expect(PROXIMITIES, unlike, labelled[i], "A,B,C,D 1;2;3;6;5;4;");
    for (size_t i = 0; i < MW_COUNT(numbered); i++)
        expect(PROXIMITIES, unlike, numbered[i], "1,2,3,4 1;2;3;6;5;4;");
}

static void proximities_that_need_a_word(void **state)
{
    (void)state;
    expect(PROXIMITIES, WITH(), ",A,B\nA,1,.5\nB,.5,1\n", "A,B 0.5;");
    expect(PROXIMITIES, WITH(), ",A,B\nA,0,5\nB,5,0\n", "--proximity similarity or");
    expect(PROXIMITIES, WITH(), ",A,B\nA,9,5\nB,4,9\n", "--symmetrise");
    expect(PROXIMITIES, WITH(), ",A,B\nA,9,5\nC,5,9\n", "row labels differ from the column labels");
    expect(PROXIMITIES, WITH(), "\"\",\"X7.Up\",\"B\"\n7-Up,9,5\nB,5,9\n", "7-Up,B 5;");
    expect(PROXIMITIES, WITH(), "B 1\nC 5 3\nD 6 7 4\n", "so it may be none");
    expect(PROXIMITIES, WITH(), "a,b,d\nA,B,1\nB,C,2\nC,D,2\n", "--absent");
    expect(PROXIMITIES, WITH(), "a,b,d\nA,B,1\nA,B,2\n", "a second time");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roles),
        cmocka_unit_test(where),
        cmocka_unit_test(totals),
        cmocka_unit_test(arrays),
        cmocka_unit_test(proximities_in_every_form),
        cmocka_unit_test(proximities_that_need_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
