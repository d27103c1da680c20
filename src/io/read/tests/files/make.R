# Writes the statistical files in this folder with haven: Rscript make.R
agreement <- c(never = 1, rarely = 2, often = 3, always = 4)
survey <- data.frame(
  id = c("007", "1e5", "NA", "Zoë", "東京", "f"),
  region = factor(c("North", "South", "North", "West", "South", "West")),
  height = c(1.5, NA, 1.75, 1.234, -2, 1e-7),
  day = as.Date("2024-02-01") + 0:5
)
answers <- c(1, 2, 99, 4, 3, 1)
labels <- c(agreement, refused = 99)
survey$q1 <- haven::labelled_spss(answers, labels, na_values = 99, label = "Q")
survey$q2 <- factor(c(4, 3, 2, 1, 1, 2), 1:4, names(agreement), ordered = TRUE)
haven::write_sav(survey, "survey.sav")
haven::write_sav(survey, "survey.zsav", compress = "zsav")

answers[3] <- haven::tagged_na("a")
survey$q1 <- haven::labelled(answers, agreement, label = "Q")
haven::write_dta(survey, "survey.dta")

survey$q1 <- replace(answers, 3, haven::tagged_na("A"))
survey$q2 <- as.numeric(survey$q2)
survey$region <- as.character(survey$region)
haven::write_sas(survey, "survey.sas7bdat")
system("gzip -9nf survey.sas7bdat")
