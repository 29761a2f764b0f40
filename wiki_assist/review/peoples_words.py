from wiki_assist.review.elsewhere import peoples_words as peoples_words
